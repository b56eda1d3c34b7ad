"""What the benchmarks learn about a server's processes."""

import subprocess
import sys

import pytest

from benchmarks.processes import megabytes, wait_until_idle

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they are read from /proc")
# A parent that only waits, and a child that holds 50 MB and works until a file exists.
PARENT = "import subprocess, sys; subprocess.run([sys.executable, '-c', *sys.argv[1:]])"
CHILD = """
import os, sys
held = b"x" * 50 * 2**20
print(flush=True)
while not os.path.exists(sys.argv[1]): pass
sys.stdin.read()
"""


def test_a_childs_work_and_memory_count(tmp_path):
    command = [sys.executable, "-c", PARENT, CHILD, tmp_path / "gate"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        try:
            parent.stdout.readline()
            assert 50 < megabytes(parent.pid) < 100
            with pytest.raises(TimeoutError):
                wait_until_idle(parent.pid, patience=0.7)
        finally:
            (tmp_path / "gate").touch()
        wait_until_idle(parent.pid)
    assert megabytes(parent.pid) == 0
