"""The set-ups of docs/hosting.md, with the real Caddy, nginx and systemd."""

import contextlib
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from classroom import RIGHT, wait_until
from courses import BUILD, SOURCE, write_files
from git_servers import make_certificate
from serving import Client, enrol, serving

MANUAL = (SOURCE / "docs/hosting.md").read_text()


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/lib/systemd") or pytest.skip(
        f"needs {name}"
    )


def from_manual(language, changes):
    (text,) = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.S)
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def caddy(folder, port, changes):
    """With the test's certificate, and no listener but that one port on loopback."""
    own = {
        "{\n\tlog": "{\n\tadmin off\n\tauto_https off\n\tocsp_stapling off\n\tlog",
        "grader.example.edu {": f"localhost:{port} {{\n\tbind 127.0.0.1\n\ttls host.pem host.key",
    }
    write_files(folder, {"Caddyfile": from_manual("caddyfile", {**changes, **own})})
    return [program("caddy"), "run"]


def nginx(folder, port, changes):
    own = {
        "443": f"127.0.0.1:{port}",
        "/etc/ssl/grader.crt": "host.pem",
        "/etc/ssl/grader.key": "host.key",
    }
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    text = f"""daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
        http {{ access_log /dev/stderr; {"".join(f"{kind}_temp_path {kind};" for kind in kinds)}
        {from_manual("nginx", {**changes, **own})} }}"""
    write_files(folder, {"nginx.conf": text})
    return [program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def answers(client):
    with contextlib.suppress(OSError):
        return client.get("/health").status == 200


@contextlib.contextmanager
def running(words, folder):
    settings = {"HOME": folder, "PATH": os.environ["PATH"]}
    with (folder / "log").open("a") as log:
        with subprocess.Popen(words, cwd=folder, env=settings, stdout=log, stderr=log) as process:
            try:
                yield process
            finally:
                process.kill()
                print((folder / "log").read_text())


def take_the_students_way(server, url, tls):
    """Gives a link that has been opened, but not used."""
    nobody, prefix = Client(url, context=tls), urlsplit(url).path
    link, unused = (server.invite("one")["link"].removeprefix(url) for _ in range(2))
    assert nobody.get(link).status == nobody.get(unused).status == 200
    origin = {"Origin": url.removesuffix(prefix)}
    signed_in = nobody.post(link, origin)
    cookie, *flags = signed_in.headers["Set-Cookie"].split("; ")
    assert signed_in.headers["Location"] == f"{prefix}/"
    assert {"Secure", f"Path={prefix or '/'}"} <= set(flags)
    browser = Client(url, {"Cookie": cookie, **origin}, context=tls)
    pages = browser.get("/").text + browser.get("/tasks/task").text
    for address in set(re.findall(r'(?:href|src)="(/[^"#]*)', pages)):
        assert address.startswith(f"{prefix}/")
        assert browser.get(address.removeprefix(prefix)).status == 200, address
    csrf = re.search(r'name="csrf" value="(\w+)"', pages)[1]
    assert "10 MiB" in browser.send({"answer.c": b"x" * 11_000_000}, csrf=csrf).json["error"]

    grader = server.pause_grading()
    receipt = browser.submit({**RIGHT, "ballast": b"x" * 9_000_000}, csrf=csrf)
    stream = browser.listen(receipt)
    assert b"queued" in stream.readline()
    os.kill(grader, signal.SIGCONT)
    assert b"done" in stream.read() and browser.result(receipt)["score"] == 10
    return unused


@pytest.mark.parametrize("prefix", ["/hpc", ""])
@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_behind_a_proxy(room, proxy, prefix):
    folder, port = write_files(room.folder / "proxy", {}), free_port()
    make_certificate(folder)
    tls, url = (
        ssl.create_default_context(cafile=folder / "ca.pem"),
        f"https://localhost:{port}{prefix}",
    )
    enrol(room, "one")
    with serving(room, "--url", url) as server:
        changes = {"127.0.0.1:8080": urlsplit(server.url).netloc, "/hpc": prefix}
        with running(proxy(folder, port, changes), folder) as process:
            nobody = Client(url, context=tls)
            wait_until(lambda: process.poll() is not None or answers(nobody))
            unused = take_the_students_way(server, url, tls)
            server.stop()
            assert nobody.get(unused).status == nobody.get("/health").status == 502
    assert unused not in (folder / "log").read_text()


@pytest.fixture
def installed():
    """Where an ordinary user can reach it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        words = ["cmake", "--install", BUILD, "--prefix", f"{folder}/prefix"]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        yield Path(folder)


# A manager of its own, which sees only its own cgroup, units, users and /run.
MANAGER = """
    mount --bind prefix /usr/local
    for name in passwd group; do mount --bind $name /etc/$name; done
    mount --bind srv /srv
    mount -t tmpfs tmpfs /run
    mount -t tmpfs tmpfs /sys/fs/cgroup
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    mkdir -p /run/systemd/system /run/systemd/inaccessible/dir /run/user/0
    export XDG_RUNTIME_DIR=/run/user/0 HOME=/run/user/0
    export SYSTEMD_UNIT_PATH=$PWD/units:/usr/local/lib/systemd/system
    export SYSTEMD_GENERATOR_PATH=/nonexistent SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/nonexistent
    MANPATH=/usr/local/share/man systemd-analyze verify pargrade@hpc.service > verify.txt 2>&1
    exec "$0" --user --unit pargrade@hpc.service --log-target=null
"""


@contextlib.contextmanager
def own_cgroup():
    mounts = subprocess.run(
        ["findmnt", "-nt", "cgroup2", "-o", "TARGET"], capture_output=True, text=True
    )
    top = mounts.stdout.split("\n")[0]
    if os.geteuid() or not os.access(top, os.W_OK):
        pytest.skip("needs root, and cgroup v2")
    own = re.search("^0::(.*)", Path("/proc/self/cgroup").read_text(), re.M)[1]
    group = Path(tempfile.mkdtemp(dir=top + own, prefix="pargrade-test-"))
    group.chmod(0o755)
    try:
        yield group
    finally:
        (group / "cgroup.kill").write_text("1")
        wait_until(lambda: "populated 0" in (group / "cgroup.events").read_text())
        for folder, _, _ in os.walk(group, topdown=False):
            os.rmdir(folder)


def prepare_service(room, folder):
    """What the manual's commands do, beside the machine's own users and files."""
    home, options = folder / "srv/pargrade", "OPTIONS=--roster roster.csv --listen 127.0.0.1:0"
    added = f"[Service]\nEnvironmentFile={folder}/hpc.conf\nStandardOutput=append:{folder}/log\n"
    targets = ["sysinit", "basic", "shutdown", "network-online"]
    write_files(
        folder,
        {
            "passwd": "root:x:0:0::/root:/bin/sh\npargrade:x:61234:61234::/srv/pargrade:/bin/sh\n",
            "group": "root:x:0:\npargrade:x:61234:\n",
            "hpc.conf": options,
            "log": "",
            "units/pargrade@.service.d/test.conf": added,
            **{f"units/{name}.target": "[Unit]\n" for name in targets},
        },
    )
    home.mkdir(parents=True)
    room.move_to(home / "hpc")
    subprocess.run(["chown", "-R", "61234:61234", home], check=True)


def test_the_service_grades_in_a_sandbox(room, installed):
    enrol(room, "one")
    prepare_service(room, installed)
    log = installed / "log"
    with own_cgroup() as group:
        enter = ["sh", "-c", f'echo 0 > {group}/cgroup.procs && exec "$@"', "sh"]
        words = [*enter, "unshare", "-Cm", "sh", "-ec", MANAGER, program("systemd")]
        with running(words, installed) as manager:
            wait_until(lambda: manager.poll() is not None or "listening on" in log.read_text())
            assert (installed / "verify.txt").read_text() == ""
            token = room.run("invite", "one", "--json").json[0]["token"]
            url = re.search(r"listening on (\S+)", log.read_text())[1]
            one = Client(url, {"Authorization": f"Bearer {token}"})
            assert one.grade({**RIGHT, "ballast": b"x" * 100_000})["score"] == 10
            (service,) = group.glob("**/pargrade@hpc.service")
            pids = "".join(path.read_text() for path in service.glob("**/cgroup.procs")).split()
            status = Path(f"/proc/{min(map(int, pids))}/status").read_text()
            assert "NoNewPrivs:\t1" in status and "Uid:\t61234" in status
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
            wait_until(lambda: log.read_text().count("listening on") == 2)
    assert "Sanitizer" not in log.read_text()
