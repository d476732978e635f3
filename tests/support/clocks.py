"""A time of day that stands still until the test moves it, by libfaketime."""

import os
from pathlib import Path

import pytest


def find_library():
    for folder in ("lib/*", "lib*"):
        for path in Path("/usr").glob(f"{folder}/faketime/libfaketime.so.1"):
            return path
    pytest.skip("needs libfaketime")


class Clock:
    """Holds for programs that get its settings. Their timeouts and intervals run as ever."""

    def __init__(self, path, now):
        self.path = path
        self.set(now)
        self.settings = {
            "LD_PRELOAD": str(find_library()),
            "FAKETIME_TIMESTAMP_FILE": str(path),
            "FAKETIME_FMT": "%s",
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "NO_FAKE_STAT": "1",
            # ASan wants to be loaded first, but its allocator must not call into libfaketime.
            "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0",
        }

    def set(self, now):
        self.now = now
        # A reader must never find the file half written.
        draft = self.path.with_suffix(".new")
        draft.write_text(f"{now}\n")
        draft.replace(self.path)
