"""Adding, finding and deleting tables. Each change is one transaction."""

import hashlib
import re
import secrets
import threading
import time
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from app.store.cache import TableCache
from app.store.encoding import about_text, column_from, numbers_of
from app.store.schema import columns, open_database, state, tables
from core.data.builtin import BUILTIN, builtin_table
from core.data.description import Description
from core.data.reading.reader import Reading
from core.data.table import Table
from core.messages import Refusal, listing

NO_SUCH_TABLE = (
    "There is no table with this id. It may have been deleted, or uploaded to another server. "
    f"Upload the file again, or use a built-in table: {listing(list(BUILTIN))}."
)
_ID = re.compile(r"[0-9a-f]{32}")
_ROW_OVERHEAD = 200


class StoreFull(Exception):
    """The table does not fit in what is left of the store's capacity."""


@dataclass(frozen=True)
class Usage:
    tables: int
    bytes: int
    capacity_bytes: int


class Store:
    """Keeps parsed tables, not files, so that a later reader cannot change what an id means."""

    def __init__(self, url: str, capacity_bytes: int, cache_bytes: int) -> None:
        self._engine = open_database(url)
        self._capacity = capacity_bytes
        self._cache = TableCache(cache_bytes)
        self._loading = threading.Lock()

    def add(self, reading: Reading, title: str) -> tuple[str, str]:
        """Returns the new table's id and the key that deletes it."""
        id, key = secrets.token_hex(16), secrets.token_urlsafe(24)
        table, description = reading.table, reading.description.model_dump_json()
        abouts = [about_text(column) for column in table.columns]
        size = 8 * table.rows * len(abouts)
        size += sum(len(text.encode()) + _ROW_OVERHEAD for text in (title, description, *abouts))
        with self._engine.begin() as database:
            grown = state.c.used_bytes + size
            reserve = state.update().where(grown <= self._capacity).values(used_bytes=grown)
            if not database.execute(reserve).rowcount:
                raise StoreFull
            database.execute(
                tables.insert().values(
                    id=id,
                    key_sha256=_digest(key),
                    bytes=size,
                    created=int(time.time()),
                    target=table.target,
                    title=title,
                    description=description,
                )
            )
            for position, (about, column) in enumerate(zip(abouts, table.columns, strict=True)):
                numbers = numbers_of(column)
                row = {"table_id": id, "position": position, "about": about, "numbers": numbers}
                database.execute(columns.insert(), row)
        self._cache.put(id, table)
        return id, key

    def table(self, id: str) -> Table:
        """A built-in or uploaded table."""
        if id in BUILTIN:
            return builtin_table(id)
        # The database is asked every time, since another worker may have deleted the table.
        found = self._row(id, tables.c.target)
        table = None if found is None else self._cache.get(id) or self._load(id, found.target)
        if table is None:
            self._cache.discard(id)
            raise Refusal(NO_SUCH_TABLE, "data", "id")
        return table

    def describe(self, id: str) -> tuple[str, Description] | None:
        """An upload's title and description."""
        found = self._row(id, tables.c.title, tables.c.description)
        return (found.title, Description.model_validate_json(found.description)) if found else None

    def delete(self, id: str, key: str) -> bool:
        """False if there is no such upload. Raises PermissionError for the wrong key."""
        found = self._row(id, tables.c.key_sha256)
        if found and not secrets.compare_digest(found.key_sha256, _digest(key)):
            raise PermissionError
        return self.delete_as_operator(id)

    def delete_as_operator(self, id: str) -> bool:
        """False if there is no such upload."""
        if self._row(id, tables.c.id) is None:
            return False
        with self._engine.begin() as database:
            # Take the writers' turn first, so that two deletions cannot both give the space back.
            database.execute(state.update().values(used_bytes=state.c.used_bytes))
            size = database.scalar(sql.select(tables.c.bytes).where(tables.c.id == id))
            if size is None:
                return False
            database.execute(columns.delete().where(columns.c.table_id == id))
            database.execute(tables.delete().where(tables.c.id == id))
            database.execute(state.update().values(used_bytes=state.c.used_bytes - size))
        self._cache.discard(id)
        if self._engine.name == "sqlite":
            with self._engine.connect() as database:
                # The log would otherwise keep a copy of the deleted rows.
                database.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        return True

    def usage(self) -> Usage:
        count = sql.select(sql.func.count()).select_from(tables).scalar_subquery()
        with self._engine.connect() as database:
            stored, used = database.execute(sql.select(count, state.c.used_bytes)).one()
        return Usage(stored, used, self._capacity)

    def close(self) -> None:
        self._engine.dispose()

    def _row(self, id: str, *fields: sql.Column[Any]) -> Any:
        if not _ID.fullmatch(id):
            return None
        with self._engine.connect() as database:
            return database.execute(sql.select(*fields).where(tables.c.id == id)).first()

    def _load(self, id: str, target: str | None) -> Table | None:
        # One at a time: a class that opens one link together loads the table once.
        with self._loading:
            if table := self._cache.get(id):
                return table
            query = sql.select(columns).where(columns.c.table_id == id).order_by(columns.c.position)
            with self._engine.connect() as database:
                loaded = tuple(
                    column_from(row.about, row.numbers) for row in database.execute(query)
                )
            if not loaded:
                return None
            table = Table(loaded, target)
            self._cache.put(id, table)
            return table


def _digest(key: str) -> str:
    """A key is long and random, so a plain hash hides it."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
