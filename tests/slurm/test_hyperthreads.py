"""Nodes whose four CPUs are two cores."""

import pytest
from programs import serial_program, serial_task
from slurm_cluster import Cluster, needs_slurm, own_network

pytestmark = needs_slurm


class HyperthreadedCluster(Cluster):
    processors = "Sockets=1 CoresPerSocket=2 ThreadsPerCore=2"


@pytest.fixture(scope="module")
def cluster():
    with own_network() as is_own, HyperthreadedCluster(is_own) as started:
        yield started


def add_timed_task(room):
    source = {"answer.c": serial_program('usleep(100000); puts("ok");')}
    speed = {"by": "reference", "scale": {"100": "100%", "200": "0%"}}
    tests = [{"name": "t", "threads": [1, 4], "speed": speed, "expect": [{"regex": "^ok$"}]}]
    room.add_task(serial_task(uses=["openmp"]), tests, reference=source)
    room.enrol(right=source)


def test_a_timed_job_gets_whole_cores_and_a_run_with_too_few_is_skipped(room):
    add_timed_task(room)
    room.grade(status=3)
    assert room.jobs("%c CPUs, %J thread of each core") == ["2 CPUs, 1 thread of each core"]
    assert [run["verdict"] for run in room.results()["right"]["runs"]] == ["passed", "skipped"]


def test_a_courses_own_hint_is_not_contradicted(room):
    add_timed_task(room)
    room.use_slurm(timed_options=["--hint=nomultithread"])
    assert "for timing: Slurm would take them" in room.run("doctor").output
