"""Requests generated from the OpenAPI schema get no 500, and no answer that breaks the schema.

For a long run, set GENERATED_EXAMPLES (for each operation) and GENERATED_SEED.
"""

import os
import subprocess
import sys
from pathlib import Path

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


def test_generated_requests(server, tmp_path):
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}openapi.json",
        f"--checks={','.join(CHECKS)}",
        "--phases=examples,fuzzing",
        f"--max-examples={os.environ.get('GENERATED_EXAMPLES', 30)}",
        f"--seed={os.environ.get('GENERATED_SEED', 0)}",
        "--generation-database=none",
        "--suppress-health-check=all",
        "--request-timeout=300",
        "--no-shrink",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr + server.log
    assert "Unexpected" not in server.log
