"""Uploaded tables: kept in a database, and cached in each worker's memory."""

from app.store.store import NO_SUCH_TABLE, Store, StoreFull, Usage

__all__ = ["NO_SUCH_TABLE", "Store", "StoreFull", "Usage"]
