"""The most recently used tables, within a bound on memory."""

import threading
from collections import OrderedDict

from core.data.table import Table


class TableCache:
    def __init__(self, capacity_bytes: int) -> None:
        self._capacity = capacity_bytes
        self._tables: OrderedDict[str, Table] = OrderedDict()
        self._lock = threading.Lock()
        self.held_bytes = 0

    def get(self, id: str) -> Table | None:
        with self._lock:
            if id in self._tables:
                self._tables.move_to_end(id)
            return self._tables.get(id)

    def put(self, id: str, table: Table) -> None:
        if _size(table) > self._capacity:
            return
        with self._lock:
            self._remove(id)
            self._tables[id] = table
            self.held_bytes += _size(table)
            while self.held_bytes > self._capacity:
                self._remove(next(iter(self._tables)))

    def discard(self, id: str) -> None:
        with self._lock:
            self._remove(id)

    def _remove(self, id: str) -> None:
        if id in self._tables:
            self.held_bytes -= _size(self._tables.pop(id))


def _size(table: Table) -> int:
    """With the selections that it may come to remember."""
    return table.own_bytes + table.selection_bytes
