"""Other work for the machine."""

import contextlib
import subprocess


@contextlib.contextmanager
def busy(processes):
    spinners = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(processes)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
