"""Write the API's OpenAPI schema to the file named. The JavaScript is type-checked against it."""

import json
import sys
import tempfile
from pathlib import Path

from app.config import Config
from app.main import create_app

with tempfile.TemporaryDirectory() as folder:
    app = create_app(Config(data_dir=Path(folder), database_url=None))
    schema = app.openapi()
    app.state.store.close()

target = Path(sys.argv[1])
target.parent.mkdir(parents=True, exist_ok=True)
target.write_text(json.dumps(schema), encoding="utf-8")
