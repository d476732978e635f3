"""Faulty programs get the right words on the right lines. See tests/data/cuda/faults/cases.h."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from cuda_emulator import build, execute
from cuda_samples import DATA

MARK = re.compile(r"// (\w+)(?:, ([a-z ]+))?(?:: (.*))?$")
# For each kind of mark: the event, and the program's exit status.
OUTCOMES = {
    None: ("finding", 1),
    "deadlock": ("finding", 1),
    "goes on": ("finding", 0),
    "warning": ("warning", 0),
    "unsupported": ("unsupported", 77),
}


@dataclass(frozen=True)
class Mark:
    source: Path
    line: int
    case: str
    kind: str
    text: str


def marks_in(source):
    waiting = []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        waiting += [match.groups() for match in MARK.finditer(line)]
        if not line.lstrip().startswith("//"):
            yield from (Mark(source, number, *groups) for groups in waiting)
            waiting = []


FAULTY = sorted((DATA / "faults").glob("*.cu"))
MARKS = [mark for source in FAULTY for mark in marks_in(source)]
OTHERS = {(mark.source, mark.case): mark.line for mark in MARKS if mark.kind == "other"}
CASES = [mark for mark in MARKS if mark.kind != "other"]
ACROSS_RANKS = DATA / "nccl_ranks.cu"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    return functools.cache(lambda source: build(source, folder))


@pytest.mark.parametrize("source", FAULTY, ids=lambda source: source.stem)
def test_every_case_has_a_mark(source):
    marked = sorted(mark.case for mark in CASES if mark.source == source)
    assert marked == sorted(re.findall(r"CASE\((\w+)\)", source.read_text()))


@pytest.mark.parametrize("mark", CASES, ids=lambda mark: mark.case)
def test_a_fault_is_named_by_line(built, tmp_path, mark):
    result = execute(built(mark.source), tmp_path, mark.case, devices=3)
    kind, status = OUTCOMES[mark.kind]
    assert result.status == status, result.stderr
    event = result.of_kind(kind)[0]
    assert kind == "finding" or not result.of_kind("finding")
    if kind == "unsupported":
        assert mark.text in event["feature"]
        return
    assert mark.text in event["text"]
    assert (event["text"] in result.stderr) == (kind == "finding")
    assert event.get("verdict") == ("deadlock" if mark.kind == "deadlock" else None)
    assert result.line_of(event, mark.source) == mark.line
    if (mark.source, mark.case) in OTHERS:
        assert result.line_of(event["other"], mark.source) == OTHERS[mark.source, mark.case]


def line_marked(name):
    return next(mark.line for mark in marks_in(ACROSS_RANKS) if mark.case == name)


@pytest.mark.parametrize(
    "case, ranks, call, words",
    [
        ("left", 3, "all_reduce", "rank 2 has ended or destroyed its communicator"),
        ("send_first", 2, "send_first", "did not call ncclRecv"),
    ],
)
def test_ranks_that_cannot_meet_are_a_deadlock(built, tmp_path, case, ranks, call, words):
    result = execute(built(ACROSS_RANKS), tmp_path, case, ranks=ranks)
    event = result.of_kind("finding")[0]
    assert event["verdict"] == "deadlock"
    assert words in event["text"]
    assert result.line_of(event, ACROSS_RANKS) == line_marked(call)


def test_a_rank_that_is_only_late_is_waited_for(built, tmp_path):
    result = execute(built(ACROSS_RANKS), tmp_path, "late", ranks=3)
    assert (result.status, result.of_kind("finding")) == (0, [])
    *_, waiting, resumed = [event for event in result.events[0] if event["event"] != "call"]
    assert waiting["text"] == "ncclAllReduce: ranks 0, 1 arrived; rank 2 did not"
    assert result.line_of(waiting, ACROSS_RANKS) == line_marked("all_reduce")
    assert resumed == {"event": "resumed"}
