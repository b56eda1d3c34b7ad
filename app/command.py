"""The `fitscope` command."""

import argparse
import signal
import sys
import threading
import webbrowser
from contextlib import closing, suppress

from pydantic import ValidationError

from app.config import MB, Config
from app.launch import CannotStart
from app.launch.cores import use_one_blas_thread
from app.launch.kernels import prepare_kernels
from app.launch.server import address_of, listen, serve
from app.launch.storage import check_data_folder, checked_store

_FLAGS = {"host": str, "port": int, "workers": int}


def main() -> None:
    options = _parser().parse_args()
    # A container's first process ignores SIGTERM unless it says otherwise.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            config = _config(options)
            check_data_folder(config)
            options.run(config, options)
    except CannotStart as error:
        sys.exit(f"fitscope: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fitscope",
        description="Serve the Fitscope lab. Other settings come from FITSCOPE_* variables.",
    )
    for name, kind in _FLAGS.items():
        field = Config.model_fields[name]
        default = f" By default {field.default}." if field.default else ""
        parser.add_argument(f"--{name}", type=kind, help=f"{field.description}{default}")
    parser.add_argument("--open", action="store_true", help="Open the lab in a browser.")
    parser.set_defaults(run=_serve)
    tasks = parser.add_subparsers(title="instead of serving")
    tasks.add_parser("usage", help="Show how full the store is.").set_defaults(run=_usage)
    delete = tasks.add_parser("delete", help="Delete an upload without its key.")
    delete.add_argument("id")
    delete.set_defaults(run=_delete)
    tasks.add_parser(
        "compile", help="Compile the solvers now, not at the first start."
    ).set_defaults(run=lambda config, _: prepare_kernels(config))
    return parser


def _config(options: argparse.Namespace) -> Config:
    flags = {name: value for name in _FLAGS if (value := getattr(options, name)) is not None}
    try:
        return Config(**flags)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        source = f"--{name}" if name in flags else f"FITSCOPE_{name.upper()}"
        raise CannotStart(f"{source}: {problem['msg']}.") from None


def _serve(config: Config, options: argparse.Namespace) -> None:
    def announce() -> None:
        address = address_of(listener, config)
        print(f"Fitscope is ready at {address} (Ctrl+C stops it)", flush=True)
        if options.open:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    with listen(config) as listener:
        use_one_blas_thread()
        prepare_kernels(config)
        serve(config, listener, announce)


def _usage(config: Config, _: argparse.Namespace) -> None:
    with closing(checked_store(config)) as store:
        usage = store.usage()
    print(f"Uploads: {usage.tables:,}")
    print(f"Used: {usage.bytes / MB:,.1f} MB of {usage.capacity_bytes / MB:,.0f} MB")


def _delete(config: Config, options: argparse.Namespace) -> None:
    with closing(checked_store(config)) as store:
        if not store.delete_as_operator(options.id):
            sys.exit("fitscope: There is no upload with this id.")
    print("Deleted.")
