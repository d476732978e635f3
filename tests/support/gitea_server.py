"""A real Gitea on loopback, with one user and one organization."""

import base64
import contextlib
import json
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from classroom import wait_until
from serving import Client

GITEA = Path("/opt/pargrade/gitea/bin/gitea")
USER, PASSWORD, ORGANIZATION = "sample", "sample-password", "course"

SETTINGS = """\
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


class Gitea:
    def __init__(self, port):
        self.port = port
        login = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        self.api = Client(f"http://127.0.0.1:{port}/api/v1", headers)

    def make(self, path, **fields):
        reply = self.api.request("POST", path, json.dumps(fields))
        assert reply.status == 201, reply
        return reply.json

    def add_repository(self, name):
        return self.make(f"/orgs/{ORGANIZATION}/repos", name=name, default_branch="main")

    def add_webhook(self, owner, url, secret, content_type):
        config = {"url": url, "secret": secret, "content_type": content_type}
        self.make(f"{owner}/hooks", type="gitea", active=True, events=["push"], config=config)

    def push_url(self, name):
        return f"http://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{ORGANIZATION}/{name}.git"

    def is_up(self):
        with contextlib.suppress(ConnectionError):
            return self.api.get("/version").status == 200
        return False


def _account():
    """Gitea refuses to run as root."""
    nobody = pwd.getpwnam("nobody")
    return {} if os.getuid() else {"user": nobody.pw_uid, "group": nobody.pw_gid}


@contextlib.contextmanager
def gitea_server():
    if not GITEA.exists():
        pytest.skip("needs Gitea, which scripts/setup installs")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        gitea = Gitea(probe.getsockname()[1])
    with tempfile.TemporaryDirectory(prefix="gitea-") as home:
        settings = Path(home, "app.ini")
        settings.write_text(SETTINGS.format(home=home, port=gitea.port))
        for path in (home, settings) if _account() else ():
            shutil.chown(path, **_account())
        command = [GITEA, "--config", settings]
        env = {"PATH": os.environ["PATH"], "HOME": home}
        options = {"cwd": home, "env": env, **_account()}
        user = ["--username", USER, "--password", PASSWORD, "--email", "sample@example.invalid"]
        for words in (["migrate"], ["admin", "user", "create", "--admin", *user]):
            subprocess.run([*command, *words], check=True, **options)
        with subprocess.Popen([*command, "web"], **options) as process:
            try:
                wait_until(lambda: process.poll() is not None or gitea.is_up())
                gitea.make("/orgs", username=ORGANIZATION)
                yield gitea
            finally:
                process.kill()
