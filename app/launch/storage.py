"""Saying in one line why the data folder or the store cannot be used."""

import tempfile
from typing import TYPE_CHECKING

from app.config import Config
from app.launch import CannotStart

if TYPE_CHECKING:
    from app.store import Store


def check_data_folder(config: Config) -> None:
    try:
        config.data_dir.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=config.data_dir).close()
    except OSError as error:
        raise CannotStart(
            f"The data folder {config.data_dir} cannot be written to ({error.strerror}). Set "
            "FITSCOPE_DATA_DIR to one that can."
        ) from None


def checked_store(config: Config) -> Store:
    from sqlalchemy.exc import SQLAlchemyError

    from app.store.schema import UnknownFormat
    from app.work.job import open_store

    try:
        return open_store(config)
    except UnknownFormat as error:
        raise CannotStart(str(error)) from None
    except ModuleNotFoundError as error:
        raise CannotStart(
            f"FITSCOPE_DATABASE_URL needs the driver {error.name}. For PostgreSQL, install "
            "Fitscope with its extra [postgres], and begin the URL with postgresql://."
        ) from None
    except (SQLAlchemyError, ValueError) as error:
        reason = str(getattr(error, "orig", error)).splitlines()[0]
        setting = "FITSCOPE_DATABASE_URL" if config.database_url else config.data_dir
        raise CannotStart(f"The store cannot be opened ({reason}). Check {setting}.") from None
