"""A pytest plugin: modules in the folder $OVERLAY take the place of the checkout's.

A changed copy of the whole checkout would have to compile every kernel again.
"""

import os
import sys
from importlib.util import spec_from_file_location
from pathlib import Path

ROOT = Path(__file__).parents[1]


class Overlay:
    @staticmethod
    def find_spec(name, *_):
        place = name.replace(".", "/")
        for file, inside in [(f"{place}.py", None), (f"{place}/__init__.py", [str(ROOT / place)])]:
            if (path := Path(os.environ["OVERLAY"], file)).is_file():
                return spec_from_file_location(name, path, submodule_search_locations=inside)
        return None


sys.meta_path.insert(0, Overlay)
