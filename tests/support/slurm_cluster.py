"""Debian's munged, slurmctld and two slurmd, from a scratch folder and on loopback only."""

import contextlib
import ctypes
import fcntl
import getpass
import os
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from classroom import processes, wait_until

SEARCH = os.environ["PATH"] + ":/usr/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch")
NODES = ("n1", "n2")
ARRAY_LIMIT = 4
NAMESPACES = {"net": 0x40000000, "uts": 0x04000000}
SIOCSIFFLAGS, SIOCSIFADDR, SIOCBRADDBR, IFF_UP = 0x8914, 0x8916, 0x89A0, 1

needs_slurm = pytest.mark.skipif(
    not all(shutil.which(name, path=SEARCH) for name in PROGRAMS),
    reason="Slurm is not installed; scripts/setup installs it",
)

CONFIGURATION = """
ClusterName=sample
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdSpoolDir={folder}/spool-%n
SlurmdPidFile={folder}/%n.pid
SlurmdLogFile={folder}/%n.log
TmpFS={folder}/tmp-%n
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MpiDefault=none
ReturnToService=2
KillWait=2
MaxArraySize={array_limit}
GresTypes=gpu
NodeName=n1 {node} Port={ports[1]} Gres=gpu:sample:1
NodeName=n2 {node} Port={ports[2]}
PartitionName=main Nodes=n[1-2] Default=YES MaxTime=60
PartitionName=cards Nodes=n1
"""


def set_up_loopback():
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        # With 127.0.0.1 alone, the C library takes the machine for one without IPv4. So a bridge
        # that leads nowhere gets an address too.
        try:
            fcntl.ioctl(control, SIOCBRADDBR, b"unused\0")
        except OSError:
            pytest.skip("this kernel has no bridges, which the cluster's own network needs")
        address = struct.pack("16sH2x4s16x", b"unused", socket.AF_INET, bytes([192, 0, 2, 1]))
        fcntl.ioctl(control, SIOCSIFADDR, address)


@contextlib.contextmanager
def own_network():
    """Where we may, moves this thread to a host `localhost` that has only a loopback."""
    libc = ctypes.CDLL(None)
    with contextlib.ExitStack() as stack:
        former = [stack.enter_context(open(f"/proc/thread-self/ns/{kind}")) for kind in NAMESPACES]
        if libc.unshare(sum(NAMESPACES.values())) != 0:
            yield False
            return
        try:
            socket.sethostname("localhost")
            set_up_loopback()
            yield True
        finally:
            assert [libc.setns(namespace.fileno(), 0) for namespace in former] == [0, 0]


def host_is_loopback():
    """Slurm binds the address of the host's name."""
    hosts = [line.split("#")[0].split() for line in Path("/etc/hosts").read_text().splitlines()]
    found = [row[0] for row in hosts if socket.gethostname() in row[1:] and "." in row[0]]
    return set(found) == {"127.0.0.1"}


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for one in sockets:
            one.bind(("127.0.0.1", 0))
        return [one.getsockname()[1] for one in sockets]


def descendants(roots):
    table, found = processes(), set(roots)
    while more := {pid for pid, (parent, _, _) in table.items() if parent in found} - found:
        found |= more
    return found


def listening_addresses(pids):
    """The addresses, as /proc/net spells them, on which these processes accept TCP."""
    sockets = set()
    for pid in pids:
        with contextlib.suppress(OSError):
            for link in list(Path(f"/proc/{pid}/fd").iterdir()):
                with contextlib.suppress(OSError):
                    sockets.add(os.readlink(link))
    tables = [table for table in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if table.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [r[1].split(":")[0] for r in rows if r[3] == "0A" and f"socket:[{r[9]}]" in sockets]


class Cluster:
    processors = "CPUs=2"

    def __init__(self, has_own_network):
        if not host_is_loopback():
            pytest.skip("Slurm would listen beyond loopback; as root it gets a network of its own")
        self.has_own_network = has_own_network
        # Short, because a socket's path is; and munged wants every folder above it open.
        self.folder = Path(tempfile.mkdtemp(prefix="pargrade-slurm-", dir="/tmp"))
        self.folder.chmod(0o755)
        self.settings = {"SLURM_CONF": str(self.folder / "slurm.conf")}
        self.daemons = {}

    def __enter__(self):
        try:
            self.configure()
            self.start_munge()
            self.start_controller()
            for node in NODES:
                self.start_node(node)
            self.wait_until_idle()
            assert set(self.listening()) == {"0100007F"}, "only 127.0.0.1 may be bound"
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill(self.steps())
        for daemon in self.daemons.values():
            daemon.kill()
            daemon.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def configure(self):
        text = CONFIGURATION.format(
            folder=self.folder,
            user=getpass.getuser(),
            ports=free_ports(3),
            array_limit=ARRAY_LIMIT,
            node=f"NodeHostname=localhost NodeAddr=127.0.0.1 {self.processors} RealMemory=8000",
        )
        (self.folder / "slurm.conf").write_text(text)
        (self.folder / "gres.conf").write_text("NodeName=n1 Name=gpu Type=sample File=/dev/null\n")
        for name in ("state", *(f"{kind}-{node}" for kind in ("spool", "tmp") for node in NODES)):
            (self.folder / name).mkdir()

    def start(self, name, program, *words):
        with (self.folder / f"{name}.out").open("a") as log:
            self.daemons[name] = subprocess.Popen(
                [shutil.which(program, path=SEARCH), *words],
                env={"PATH": SEARCH, **self.settings},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start_munge(self):
        key = self.folder / "munge.key"
        key.touch(0o600)
        key.write_bytes(os.urandom(128))
        files = [f"--{kind}-file={self.folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        self.start("munge", "munged", "--foreground", f"--socket={key.parent}/munge.socket", *files)
        self.await_daemons((self.folder / "munge.socket").exists)

    def start_controller(self):
        self.start("controller", "slurmctld", "-D")

    def start_node(self, node):
        self.start(node, "slurmd", "-D", "-N", node)

    def stop(self, name, how=signal.SIGTERM):
        daemon = self.daemons.pop(name)
        daemon.send_signal(how)
        daemon.wait()

    def await_daemons(self, condition):
        def is_ready():
            for name, daemon in self.daemons.items():
                assert daemon.poll() is None, (self.folder / f"{name}.out").read_text()
            time.sleep(0.05)
            return condition()

        wait_until(is_ready)

    def wait_until_idle(self):
        states = ("sinfo", "--noheader", "--partition=main", "--format=%t")
        self.await_daemons(lambda: self.ask(*states, check=False) == ["idle"])

    def ask(self, *words, check=True):
        """The lines that one of Slurm's commands prints."""
        env = {"PATH": SEARCH, **self.settings}
        done = subprocess.run(words, env=env, capture_output=True, text=True, timeout=120)
        assert not (check and done.returncode), done.stderr
        return done.stdout.splitlines()

    def jobs(self, fields, states="all", since=0):
        """The given fields of each task of each job with a number above `since`."""
        rows = self.ask("squeue", "-h", "-r", f"--states={states}", f"--format=%F|{fields}")
        return [row.split("|", 1)[1] for row in rows if int(row.split("|")[0]) > since]

    def last_job(self):
        return max(map(int, self.jobs("%F")), default=0)

    def set_partition(self, state):
        self.ask("scontrol", "update", "PartitionName=main", f"State={state}")

    def steps(self, node="n"):
        """The processes of this cluster's jobs. A slurmstepd is nobody's child, but has our log."""
        keepers = []
        for pid, (_, _, name) in processes().items():
            with contextlib.suppress(OSError):
                if name == "slurmstepd" and any(
                    os.readlink(link).startswith(f"{self.folder}/{node}")
                    for link in Path(f"/proc/{pid}/fd").iterdir()
                ):
                    keepers.append(pid)
        return descendants(keepers)

    def listening(self):
        return listening_addresses({daemon.pid for daemon in self.daemons.values()} | self.steps())

    def kill(self, pids, how=signal.SIGKILL):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, how)
