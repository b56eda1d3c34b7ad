"""The store's format, and opening a database that has it.

Change FORMAT_VERSION with any change here, in `encoding` or to the stored descriptions that another
release could not read, and teach `open_database` to bring older stores up to date.
"""

import time
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import DBAPIError

FORMAT_VERSION = 1
_ATTEMPTS = 20

_metadata = sql.MetaData()
# One row. Every change to the store updates it first, so writers take turns.
state = sql.Table(
    "fitscope_state",
    _metadata,
    sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
    sql.Column("format_version", sql.Integer, nullable=False),
    sql.Column("used_bytes", sql.BigInteger, nullable=False),
)
tables = sql.Table(
    "fitscope_tables",
    _metadata,
    sql.Column("id", sql.String(64), primary_key=True),
    sql.Column("key_sha256", sql.String(64), nullable=False),
    sql.Column("bytes", sql.BigInteger, nullable=False),
    sql.Column("created", sql.BigInteger, nullable=False),  # seconds since 1970
    sql.Column("target", sql.Text),
    sql.Column("title", sql.Text, nullable=False),
    sql.Column("description", sql.Text, nullable=False),  # JSON
)
columns = sql.Table(
    "fitscope_columns",
    _metadata,
    sql.Column("table_id", sql.String(64), primary_key=True),
    sql.Column("position", sql.Integer, primary_key=True, autoincrement=False),
    sql.Column("about", sql.Text, nullable=False),  # JSON
    sql.Column("numbers", sql.LargeBinary, nullable=False),  # little-endian float64
)


class UnknownFormat(RuntimeError):
    """The database was written by a release with another format."""


def open_database(url: str) -> sql.Engine:
    if sql.make_url(url).get_backend_name() == "sqlite":
        engine = sql.create_engine(url, hide_parameters=True, connect_args={"timeout": 60})
        sql.event.listen(engine, "connect", _configure_sqlite)
    else:
        engine = sql.create_engine(url, hide_parameters=True, pool_pre_ping=True)
    try:
        version = _create_once(engine)
        if version != FORMAT_VERSION:
            raise UnknownFormat(
                f"The store has format {version}, and this release of Fitscope reads format "
                f"{FORMAT_VERSION}. Upgrade Fitscope, or use another data folder or database."
            )
    except Exception:
        engine.dispose()
        raise
    return engine


def _configure_sqlite(connection: Any, _: object) -> None:
    # Reading never waits for an upload; deleted rows are overwritten; no file goes elsewhere.
    for pragma in ("journal_mode=WAL", "secure_delete=ON", "temp_store=MEMORY"):
        connection.execute(f"PRAGMA {pragma}")


def _create_once(engine: sql.Engine) -> int:
    """Workers that start together race to create the tables. The losers look again."""
    for attempt in range(1, _ATTEMPTS):
        try:
            return _version(engine)
        except DBAPIError:
            time.sleep(0.01 * attempt)
    return _version(engine)


def _version(engine: sql.Engine) -> int:
    with engine.begin() as database:
        state.create(database, checkfirst=True)
        version: int | None = database.scalar(sql.select(state.c.format_version))
        if version is None:
            _metadata.create_all(database)
            database.execute(
                state.insert().values(id=1, format_version=FORMAT_VERSION, used_bytes=0)
            )
    return FORMAT_VERSION if version is None else version
