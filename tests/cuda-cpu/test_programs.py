"""Correct programs print what a GPU prints, and are accused of nothing."""

import functools

import pytest
from cuda_emulator import build, execute
from cuda_samples import DATA, SAMPLES, Sample

# These samples go wrong, or race, on purpose.
REMARKS = {
    "api_errors": {"warning"},
    "device_printf": {"warning"},
    "graph_search": {"warning"},
    "relaxation": {"warning"},
    "refused_launches": {"finding"},
}


def sample_named(name):
    return Sample(DATA / "programs" / f"{name}.cu")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    return functools.cache(lambda source: build(source, folder))


@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_a_sample_prints_what_a_gpu_prints(built, tmp_path, sample):
    result = execute(built(sample.source), tmp_path, ranks=sample.ranks, devices=4)
    assert result.status == 0, result.stderr
    assert result.stdout == sample.expected
    remarks = result.of_kind("finding", "warning", "unsupported")
    assert {event["event"] for event in remarks} == REMARKS.get(str(sample), set()), remarks


@pytest.mark.parametrize("devices", [1, 2, 3])
@pytest.mark.parametrize("name", ["several_devices", "nccl_one_process"])
def test_any_number_of_devices_gives_the_same(built, tmp_path, name, devices):
    sample = sample_named(name)
    assert execute(built(sample.source), tmp_path, devices=devices).stdout == sample.expected


@pytest.mark.parametrize(
    "name", ["scan", "grid_sync", "warp_synchronous", "handing_over", "nccl_one_process"]
)
def test_the_portable_switch_gives_the_same(tmp_path, name):
    sample = sample_named(name)
    program = build(sample.source, tmp_path, portable=True)
    assert b"pargrade_cuda_begin" not in program.read_bytes()
    assert execute(program, tmp_path, devices=2).stdout == sample.expected


def test_each_call_site_is_reported_once_under_the_name_written(built, tmp_path):
    source = sample_named("streams_events").source
    lines = source.read_text().splitlines()
    result = execute(built(source), tmp_path)
    calls = [(event["name"], result.line_of(event, source)) for event in result.of_kind("call")]
    for name, line in calls:
        assert ("<<<" if name == "<<<>>>" else name + "(") in lines[line - 1]
    assert len(calls) == len(set(calls))
    assert [name for name, _ in calls].count("<<<>>>") == 2
    assert {"cudaMallocHost", "cudaMalloc", "cudaMemcpyAsync"} <= {name for name, _ in calls}


def test_only_launches_that_ran_are_reported(built, tmp_path):
    result = execute(built(sample_named("refused_launches").source), tmp_path)
    assert [event["name"] for event in result.of_kind("call")].count("<<<>>>") == 2
    assert len(result.of_kind("finding")) == 8


@pytest.mark.parametrize("name", ["warp_synchronous", "histogram", "repeated_launches"])
def test_a_build_without_checks_gives_the_same(tmp_path, name):
    sample = sample_named(name)
    program = build(sample.source, tmp_path, PARGRADE_CUDA_CPU_CHECKS=0)
    assert execute(program, tmp_path).stdout == sample.expected


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_every_sample_prints_the_same_without_checks(tmp_path, sample):
    program = build(sample.source, tmp_path, PARGRADE_CUDA_CPU_CHECKS=0)
    assert execute(program, tmp_path, ranks=sample.ranks, devices=4).stdout == sample.expected
