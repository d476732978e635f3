"""Usage: start.py FILE [ARGUMENT...]

Runs a program as `python3 FILE` does, but says where it was if it crashes or is stopped.
"""

import faulthandler
import os
import signal
import sys
import traceback
import types
from contextlib import suppress
from typing import NoReturn

PARTING_SIGNAL = signal.SIGRTMIN + 3


def leave(status: int) -> NoReturn:
    """A worker that tidied up first might wait for peers that are waiting for it."""
    if os.environ.get("WORLD_SIZE", "1") == "1":
        sys.exit(status)
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    os._exit(status)


def start(path: str) -> None:
    program = types.ModuleType("__main__")
    program.__file__ = path
    sys.modules["pargrade_start"], sys.modules["__main__"] = sys.modules["__main__"], program
    sys.path[0] = os.path.dirname(path)
    faulthandler.enable()
    faulthandler.register(PARTING_SIGNAL)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    try:
        exec(code, program.__dict__)
    except SystemExit as ending:
        if not isinstance(ending.code, int) or not ending.code:
            raise
        leave(ending.code)
    except BaseException as error:
        frames = error.__traceback__
        traceback.print_exception(type(error), error, frames.tb_next if frames else None)
        leave(1)


if __name__ == "__main__":
    del sys.argv[0]
    start(sys.argv[0])
