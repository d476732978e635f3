"""Counted runs of CUDA programs: whose work it is, its longest chain, and the advice."""

import re

import pytest
from courses import SOURCE, Course
from gpu_tasks import CUDA, NO_GPU, grade

DATA = SOURCE / "tests/data/cuda/counted"
ADVISED = (DATA / "advice.cu").read_text()
CASES = re.findall(r"^    CASE\((\w+)\)", ADVISED, re.MULTILINE)
HONEST = ["atomics", "blocks", "thrust", "cub"]
CHECKED_ON_HOST = ["search", "guess", "marks"]
DISGUISES = {"one": "one thread does it alone", "copy": "only copy", "fill": "only copy"}
MEETINGS = ["warp", "block", "grid"]


def runs_of(course, text):
    result = course.test({"answer.cu": text}, env=NO_GPU)
    assert result["runs"] and result["verdict"] != "compile_error", result["message"]
    return {run["test"]: run for run in result["runs"]}


def cases(names, output, **more):
    return [{"name": name, "args": name, "expect": [{"regex": output}], **more} for name in names]


@pytest.fixture(scope="module")
def advised(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("advice"))
    return runs_of(course.add_task(CUDA, cases(CASES, "^OK$")), ADVISED)


@pytest.fixture(scope="module")
def greatest(tmp_path_factory):
    answer = (DATA / "answer.cu").read_text()
    ways = [f"{meeting}-{order}" for meeting in MEETINGS for order in ("once", "turns")]
    course = Course(tmp_path_factory.mktemp("greatest")).add_task(
        {**CUDA, "head": "head.cu", "foot": "foot.cu"},
        cases([*HONEST, *CHECKED_ON_HOST, *DISGUISES], "^999$", require_kernel=True)
        + cases(ways, "^999$"),
        scaffold={name: (DATA / name).read_text() for name in ("head.cu", "foot.cu")},
        reference={"answer.cu": answer.replace("string way) {", 'string way) { way = "blocks";')},
    )
    return runs_of(course, answer)


@pytest.mark.parametrize("case", CASES)
def test_advice_names_each_flaw_on_its_line_and_nothing_else(advised, case):
    wanted = {
        (mark[1], f"answer.cu:{number}")
        for number, line in enumerate(ADVISED.splitlines(), 1)
        if (mark := re.search(rf"// {case}: (\w+)$", line))
    }
    run = advised[case]
    assert (run["verdict"], run["work"] > 0) == ("passed", True)
    assert {(advice["kind"], advice["where"]) for advice in run.get("advice", [])} == wanted


@pytest.mark.parametrize(
    "case, figure",
    [
        ("columns", "32 sectors of 32 bytes where 4 would hold its data"),
        ("columns", "512 bytes apart"),
        ("tiles", "32-way"),
        ("one_sum", "32 threads of a warp"),
        ("one_block", "1 block of 256 threads"),
        ("by_rows", "128 copies of about 512 bytes"),
    ],
)
def test_advice_gives_its_figure(advised, case, figure):
    assert figure in advised[case]["advice"][0]["text"]


def test_a_graded_class_keeps_its_counts_and_advice(course):
    course.write({"course.yaml": "gpus: {emulate: true}"}).add_task(CUDA, cases(["tiles"], "^OK$"))
    _, student = grade(course, ADVISED, env=NO_GPU)
    assert student["runs"][0]["parallelism"] > 1
    assert [advice["kind"] for advice in student["advice"]] == ["bank_conflict"]
    assert "bank conflicts" in course.run("show", "sample").output


@pytest.mark.parametrize("way", HONEST)
def test_kernels_and_libraries_that_share_the_work_pass(greatest, way):
    assert (greatest[way]["verdict"], greatest[way]["parallelism"] > 100) == ("passed", True)


@pytest.mark.parametrize("way", CHECKED_ON_HOST)
def test_kernels_that_store_little_may_be_checked_by_the_host(greatest, way):
    assert (greatest[way]["verdict"], greatest[way]["chain"] > 1e5) == ("passed", True)


@pytest.mark.parametrize("way", DISGUISES)
def test_kernels_that_leave_the_work_to_one_do_not(greatest, way):
    assert greatest[way]["verdict"] == "rule_violation"
    assert DISGUISES[way] in greatest[way]["message"]


@pytest.mark.parametrize("meeting", MEETINGS)
def test_the_chain_goes_through_every_kind_of_meeting(greatest, meeting):
    assert 7 < greatest[f"{meeting}-turns"]["chain"] / greatest[f"{meeting}-once"]["chain"] < 8.1


def test_the_chain_goes_through_nccl(course):
    tests = cases(["at-once", "message", "collective"], "^OK$", ranks=2, gpus=2)
    course.add_task({**CUDA, "uses": ["mpi", "nccl"]}, tests)
    runs = runs_of(course, (DATA / "ranks.cu").read_text())
    assert [round(run["parallelism"], 1) for run in runs.values()] == [2, 1, 1]


@pytest.mark.slow
def test_repeated_loads_are_named_where_the_reference_avoids_them(course):
    naive = SOURCE / "reference/stencil/wrong/global-memory.cu"
    flags = ["--only", "random-plane", "--show-hidden"]
    result = course.add_bundled("stencil").test(naive, *flags, task="stencil", env=NO_GPU)
    assert [advice["kind"] for advice in result["advice"]] == ["repeated_loads"]
