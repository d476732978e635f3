"""A disk that a test can fill."""

import contextlib
import subprocess

import pytest


@contextlib.contextmanager
def small_disk(folder):
    """Gives the words that run a command which sees 2 MiB of tmpfs at `folder`."""
    folder.mkdir()
    script = 'mount -t tmpfs -o size=2m tmpfs "$0" && echo ready && read -r _'
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "-m", "sh", "-c", script, folder], **streams) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not mount a tmpfs")
        yield ["nsenter", "-m", "-t", str(holder.pid)]
