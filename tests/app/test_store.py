"""The store, on SQLite, and also on the database that FITSCOPE_TEST_DATABASE_URL names."""

import os
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy as sql

from app.store import Store, StoreFull, schema
from core.data.reading.reader import read_table
from core.messages import Refusal

TEXT = "name,x,when,kind,y\nAnn,0.1,01/02/2024,Größe,1\nBo,2..5,03/04/2024,b,2\nCy,3,,b\n"
READING = read_table(TEXT.encode())
OTHER_DATABASE = os.environ.get("FITSCOPE_TEST_DATABASE_URL")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "store.sqlite"


@pytest.fixture(params=["sqlite", *(["other"] if OTHER_DATABASE else [])])
def url(request, path):
    if request.param == "sqlite":
        return f"sqlite:///{path}"
    engine = sql.create_engine(OTHER_DATABASE)
    schema.state.metadata.drop_all(engine)
    engine.dispose()
    return OTHER_DATABASE


@pytest.fixture
def opened():
    stores = []

    def open_store(url, capacity=2**30, cache=2**30):
        store = Store(url, capacity, cache)
        stores.append(store)
        return store

    yield open_store
    for store in stores:
        store.close()


def contents(table):
    return table.target, [
        (c.name, c.type, c.values.tobytes(), c.levels, c.problem, c.caveats) for c in table.columns
    ]


def together(count, job):
    start = threading.Barrier(count)

    def run(_):
        start.wait()
        return job()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def test_a_table_survives_a_restart_bit_for_bit(url, opened):
    first = opened(url)
    id, _ = first.add(READING, "lab.csv")
    first.close()
    assert contents(opened(url).table(id)) == contents(READING.table)
    assert opened(url).describe(id) == ("lab.csv", READING.description)


def test_a_deletion_reaches_a_worker_that_has_the_table_cached(url, opened):
    one, other = opened(url), opened(url)
    id, key = one.add(READING, "")
    assert other.table(id) is other.table(id)
    with pytest.raises(PermissionError):
        one.delete(id, key + "x")
    assert one.delete(id, key)
    with pytest.raises(Refusal):
        other.table(id)
    assert not other.delete_as_operator(id)


@pytest.mark.parametrize("id", ["", "0" * 32, "\0", "\ud800", "' OR 1=1 --"])
def test_unknown_ids(url, opened, id):
    with pytest.raises(Refusal) as caught:
        opened(url).table(id)
    assert caught.value.loc == ("data", "id")


def test_workers_that_start_and_upload_together_keep_within_the_capacity(url, opened):
    stores = together(8, lambda: opened(url))
    id, _ = stores[0].add(READING, "")
    size = stores[0].usage().bytes

    def add():
        with suppress(StoreFull):
            return opened(url, capacity=4 * size).add(READING, "")

    assert len(list(filter(None, together(8, add)))) == 3
    assert sum(together(8, lambda: opened(url).delete_as_operator(id))) == 1
    usage = stores[0].usage()
    assert (usage.tables, usage.bytes) == (3, 3 * size)


def test_the_cache_keeps_the_most_recently_used_within_its_bound(url, opened):
    ids = [opened(url).add(READING, "")[0] for _ in range(3)]
    sample = opened(url).table(ids[0])
    store = opened(url, cache=2.5 * (sample.own_bytes + sample.selection_bytes))
    first, second, _, _ = (store.table(ids[i]) for i in (0, 1, 0, 2))
    assert store.table(ids[0]) is first
    assert store.table(ids[1]) is not second
    assert opened(url, cache=0).table(ids[0]).rows == 3


def test_neither_a_key_nor_a_deleted_table_stays_on_disk(path, opened):
    def on_disk():
        return b"".join(file.read_bytes() for file in path.parent.iterdir())

    store = opened(f"sqlite:///{path}")
    id, key = store.add(READING, "")
    assert key.encode() not in on_disk()
    assert "Größe".encode() in on_disk()
    store.delete(id, key)
    assert "Größe".encode() not in on_disk()


KILLED_UPLOAD = """
import sys, sqlalchemy
from app.store import Store
from core.data.reading.reader import read_table

@sqlalchemy.event.listens_for(sqlalchemy.Engine, "after_execute")
def stall(connection, statement, many, row, *_):
    if row.get("position") == 3:
        print("writing", flush=True)
        sys.stdin.read()

Store(sys.argv[1], 2**30, 0).add(read_table(b"a,b,c,d,e\\n" + b"1,2,3,4,5\\n" * 150_000), "")
"""


def test_a_kill_in_the_middle_of_a_write_leaves_no_trace(url, opened):
    store = opened(url)
    id, _ = store.add(READING, "")
    before = store.usage()
    store.close()
    with subprocess.Popen(
        [sys.executable, "-c", KILLED_UPLOAD, url], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        assert writer.stdout.readline().strip() == b"writing"
        writer.kill()
    store = opened(url)
    assert store.usage() == before
    assert contents(store.table(id)) == contents(READING.table)
    engine = sql.create_engine(url)
    with engine.connect() as database:
        assert set(database.scalars(sql.select(schema.columns.c.table_id))) == {id}
    engine.dispose()
    assert store.add(READING, "")


def restore(path, *statements):
    dump = (Path(__file__).parent / "stores" / "version_1.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump + ";".join(statements))
    return f"sqlite:///{path}"


def test_a_version_1_store_still_opens(path, opened):
    store, id = opened(restore(path)), "1" * 32
    name, x, when, kind, y = store.table(id).columns
    np.testing.assert_array_equal(x.values, [0.1, np.nan, 3])
    assert (name.type, kind.levels, y.values.tolist()) == ("label", ("b", "Größe"), [1, 2, 4])
    assert (x.caveats[0].code, "day and month" in when.problem) == ("unreadable_cells", True)
    assert store.describe(id)[1].rows == 3
    assert store.delete(id, "the key")
    assert store.usage().bytes == 0


def test_a_newer_format_is_refused(path, opened):
    with pytest.raises(schema.UnknownFormat, match="format 99"):
        opened(restore(path, "UPDATE fitscope_state SET format_version = 99"))
