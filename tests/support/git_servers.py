"""Real git repositories, and real servers for them on loopback.

Each server is a context manager that serves the repositories in one folder, `root`, and gives an
object whose `url(name)` is the address of `root / name`.
"""

import base64
import contextlib
import http.server
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from courses import write_files

COMMIT_TIME = 1_700_000_000
START_TIMEOUT = 60


def _environment(**more):
    return {
        "PATH": os.environ["PATH"],
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        **more,
    }


def _run(*argv, env=None, stdin=None):
    done = subprocess.run(argv, env=env or _environment(), input=stdin, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def git(folder, *arguments, when=COMMIT_TIME, stdin=None):
    """Runs git without the user's configuration, and returns what it printed."""
    identity = {"NAME": "Sample", "EMAIL": "sample@example.invalid", "DATE": f"@{when} +0000"}
    names = {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in identity.items()}
    printed = _run("git", "-C", folder, *arguments, env=_environment(**names), stdin=stdin)
    return printed.decode().strip()


def commit_files(repository, files, when=COMMIT_TIME):
    """Writes files into a work tree, commits all of it, and returns the commit's id."""
    write_files(repository, files)
    git(repository, "add", "--all", "--force")
    git(repository, "commit", "--quiet", "--allow-empty", "--message=Sample", when=when)
    return git(repository, "rev-parse", "HEAD")


def make_repository(folder, files=None, branch="main", bare=False):
    """A repository with one commit of `files` (see write_files), or with none if they are None."""
    folder = write_files(folder, {})
    init = ["init", "--quiet", "--template=", f"--initial-branch={branch}"]
    git(folder, *init, *(["--bare"] if bare else []))
    if files is not None and bare:
        with tempfile.TemporaryDirectory() as work:
            git(make_repository(work, files, branch), "push", "--quiet", folder.resolve(), branch)
    elif files is not None:
        commit_files(folder, files)
    return folder


@dataclass
class Request:
    method: str
    path: str
    credential: str  # "user:password", or "" for none


@dataclass
class Server:
    base: str
    port: int
    requests: list = field(default_factory=list)  # of an HTTP server
    authority: Path = None  # of an HTTPS server: the file for SSL_CERT_FILE

    def url(self, name):
        return f"{self.base}/{name}"


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def do_GET(self):
        encoded = self.headers.get("Authorization", "").removeprefix("Basic ")
        request = Request(self.command, self.path, base64.b64decode(encoded).decode())
        self.server.requests.append(request)
        status, headers, body = self.server.answer(request, self.headers, self.read_body())
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET


class _QuietServer(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        pass  # Clients hang up on purpose.


def make_certificate(folder):
    """A scratch authority, and a certificate from it for localhost."""
    new = ["openssl", "req", "-x509", "-nodes", "-days", "2", "-newkey", "ec"]
    new += ["-pkeyopt", "ec_paramgen_curve:prime256v1"]
    _run(*new, "-subj", "/CN=Sample CA", "-keyout", folder / "ca.key", "-out", folder / "ca.pem")
    new += ["-CA", folder / "ca.pem", "-CAkey", folder / "ca.key", "-subj", "/CN=localhost"]
    new += ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    _run(*new, "-keyout", folder / "host.key", "-out", folder / "host.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "host.pem", folder / "host.key")
    return context


@contextlib.contextmanager
def answering_server(answer, tls=False):
    """HTTP(S) by `answer(request, headers, body)`, which returns (status, headers, body)."""
    with tempfile.TemporaryDirectory() as keys, _QuietServer(("127.0.0.1", 0), _Handler) as inner:
        port = inner.server_port
        server = Server(f"https://localhost:{port}" if tls else f"http://127.0.0.1:{port}", port)
        inner.answer, inner.requests = answer, server.requests
        if tls:
            context = make_certificate(Path(keys))
            inner.socket = context.wrap_socket(inner.socket, True, do_handshake_on_connect=False)
            server.authority = Path(keys, "ca.pem")
        thread = threading.Thread(target=inner.serve_forever, args=[0.02])
        thread.start()
        try:
            yield server
        finally:
            inner.shutdown()
            thread.join()


def git_backend(root, token=None):
    """An `answer` that runs git http-backend. The token is the password, or the user alone."""

    def answer(request, headers, body):
        user, _, password = request.credential.partition(":")
        if token and token != (password or user):
            return 401, {"WWW-Authenticate": 'Basic realm="git"'}, b""
        path, _, query = request.path.partition("?")
        environment = _environment(
            GIT_PROJECT_ROOT=str(root),
            GIT_HTTP_EXPORT_ALL="1",
            REQUEST_METHOD=request.method,
            PATH_INFO=path,
            QUERY_STRING=query,
            CONTENT_TYPE=headers.get("Content-Type", ""),
            HTTP_CONTENT_ENCODING=headers.get("Content-Encoding", ""),
        )
        printed = _run("git", "http-backend", env=environment, stdin=body)
        head, _, content = printed.partition(b"\r\n\r\n")
        fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(fields.pop("Status", "200")[:3]), fields, content

    return answer


def http_server(root, token=None, tls=False):
    return answering_server(git_backend(root, token), tls)


def redirecting_server(base):
    """Sends every request on to the same path under `base`."""
    return answering_server(lambda request, *_: (301, {"Location": base + request.path}, b""))


@contextlib.contextmanager
def _silent_port(listening):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen(128)
        port = held.getsockname()[1]
        yield Server(f"http://127.0.0.1:{port}", port)


def hanging_server():
    """Takes connections and never answers."""
    return _silent_port(listening=True)


def down_server():
    """Refuses connections; the port is held, so that nothing else can answer on it."""
    return _silent_port(listening=False)


def make_ssh_key(path, passphrase="", kind="ed25519"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    _run("ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-C", "sample", "-f", path)
    return Path(path)


@contextlib.contextmanager
def _background(argv, is_ready):
    process = subprocess.Popen(argv, env=_environment(), stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + START_TIMEOUT
        while not is_ready():
            assert process.poll() is None and time.monotonic() < deadline, f"{argv} did not start"
            time.sleep(0.01)
        yield
    finally:
        process.terminate()
        process.wait()


@dataclass
class SshServer(Server):
    key: Path = None  # an ed25519 key that it lets in
    folder: Path = None

    def authorize(self, key):
        with (self.folder / "authorized").open("a") as listed:
            listed.write(Path(f"{key}.pub").read_text())

    def trust(self, home):
        """Adds the server to the known_hosts of a scratch home folder."""
        Path(home, ".ssh").mkdir(parents=True, exist_ok=True)
        with Path(home, ".ssh/known_hosts").open("a") as known:
            known.write(f"[127.0.0.1]:{self.port} {(self.folder / 'host.pub').read_text()}")


def _login_name():
    with contextlib.suppress(KeyError):
        account = pwd.getpwuid(os.getuid())
        if Path(account.pw_shell).name not in ("nologin", "false"):
            return account.pw_name
    pytest.skip("this user has no login shell, which sshd needs")


@contextlib.contextmanager
def ssh_server(root):
    """A real sshd for the present user. Skips the test where there is none."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not sshd:
        pytest.skip("sshd is not installed (openssh-server)")
    user = _login_name()
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # sshd's fixed, empty chroot
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with down_server() as free:
            base = f"ssh://{user}@127.0.0.1:{free.port}{Path(root).resolve()}"
        server = SshServer(base, free.port, key=make_ssh_key(folder / "client"), folder=folder)
        server.authorize(server.key)
        settings = {
            "ListenAddress": f"127.0.0.1:{server.port}",
            "HostKey": make_ssh_key(folder / "host"),
            "AuthorizedKeysFile": folder / "authorized",
            "PidFile": folder / "pid",
            "SetEnv": f"HOME={folder}",
            "AuthenticationMethods": "publickey",
            "DisableForwarding": "yes",
            "PermitUserRC": "no",
            "StrictModes": "no",
            "MaxStartups": "100",
        }
        (folder / "config").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))
        argv = [sshd, "-D", "-f", folder / "config", "-E", folder / "log"]
        with _background(argv, (folder / "pid").exists):
            yield server


@contextlib.contextmanager
def ssh_agent(*keys):
    """A real ssh-agent that holds `keys`. Gives the value for SSH_AUTH_SOCK."""
    with tempfile.TemporaryDirectory() as folder:
        address = Path(folder, "agent")

        def answers():
            with socket.socket(socket.AF_UNIX) as probe:
                return probe.connect_ex(str(address)) == 0

        with _background(["ssh-agent", "-D", "-a", address], answers):
            for key in keys:
                _run("ssh-add", "-q", key, env=_environment(SSH_AUTH_SOCK=str(address)))
            yield str(address)
