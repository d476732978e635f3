"""What the probe sees of calls and traffic, by the rules that depend on it."""

import pytest
from courses import Course

HEAD = """#include <mpi.h>
#include <stdio.h>
static int rank, size, cells[100];
__attribute__((noinline)) static void pass_on(int peer) {
    MPI_Send(cells, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
}
"""
FOOT = """int main(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    solve();
    MPI_Barrier(MPI_COMM_WORLD);
    puts("done");
    return MPI_Finalize();
}
"""


def grade(folder, answer, *rules, language="c"):
    """One run with two ranks for each set of rules."""
    suffix = {"c": ".c", "c++": ".cpp"}[language]
    names = {"head": "head" + suffix, "foot": "foot" + suffix, "submit": "answer" + suffix}
    tests = [
        {"name": f"rules-{number}", "ranks": 2, "expect": [{"regex": "^done$"}], **rule}
        for number, rule in enumerate(rules)
    ]
    task = {"language": language, "uses": ["mpi"], "timeout": "60s", **names}
    course = Course(folder).add_task(
        task, tests, scaffold={names["head"]: HEAD, names["foot"]: FOOT}
    )
    result = course.test({names["submit"]: answer})
    assert len(result["runs"]) == len(rules), result["message"]
    return result["runs"]


def verdicts(runs):
    return [run["verdict"] for run in runs]


def test_a_helper_with_two_callers_names_the_right_one(tmp_path):
    answer = """void solve(void) {
        for (int step = 0; step < 3; step++) {
            pass_on(MPI_PROC_NULL);
            pass_on(step < 2 ? MPI_PROC_NULL : rank);
        }
    }"""
    [run] = grade(tmp_path, answer, {"synchronous_sends": True})
    assert run["verdict"] == "deadlock"
    assert "answer.c:4" in run["message"] and "answer.c:3" not in run["message"]


def test_a_call_in_the_head_counts_for_neither_rule(tmp_path):
    rules = [{"forbid": ["MPI_Send"]}, {"require": ["MPI_Send"]}]
    runs = grade(tmp_path, "void solve(void) { pass_on(MPI_PROC_NULL); }", *rules)
    assert verdicts(runs) == ["passed", "rule_violation"]


@pytest.mark.parametrize(
    "language, call",
    [
        ("c", "PMPI_Bcast(cells, 1, MPI_INT, 0, MPI_COMM_WORLD);"),
        ("c++", "MPI::Comm *volatile all = &MPI::COMM_WORLD; all->Bcast(cells, 1, MPI::INT, 0);"),
    ],
)
def test_a_call_is_seen_however_it_is_made(tmp_path, language, call):
    rules = [{"forbid": ["MPI_Bcast"]}, {"require": ["MPI_Bcast"], "forbid": ["MPI_Barrier"]}]
    runs = grade(tmp_path, f"void solve(void) {{\n{call}\n}}", *rules, language=language)
    assert verdicts(runs) == ["rule_violation", "passed"]
    assert ":2" in runs[0]["message"]


def test_endless_call_sites_do_not_hide_a_forbidden_call(tmp_path):
    answer = """__attribute__((noinline)) static void branch(int depth) {
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        if (depth) {
            branch(depth - 1);
            branch(depth - 1);
        }
    }
    void solve(void) {
        branch(12);
        MPI_Bcast(cells, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }"""
    runs = grade(tmp_path, answer, {"forbid": ["MPI_Bcast"]}, {})
    assert verdicts(runs) == ["rule_violation", "passed"]
    assert "answer.c:10" in runs[0]["message"]


def test_traffic_is_counted_exactly(tmp_path):
    answer = """void solve(void) {
        MPI_Request requests[2];
        MPI_Datatype triple;
        MPI_Type_vector(3, 1, 2, MPI_INT, &triple);
        MPI_Type_commit(&triple);
        MPI_Send_init(cells, 2, triple, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Recv_init(cells + 50, 50, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
        for (int step = 0; step < 3; step++) {
            MPI_Startall(2, requests);
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
            pass_on(MPI_PROC_NULL);
        }
    }"""
    exact = {"min_messages": 6, "max_messages": 6, "min_bytes": 144, "max_bytes": 144}
    rules = [{"traffic": {"every_rank": True, "sizes": [24], **exact}}, {"traffic": {"sizes": [4]}}]
    assert verdicts(grade(tmp_path, answer, *rules)) == ["passed", "rule_violation"]


def test_a_wiped_record_is_no_reason_to_crash_or_accuse(tmp_path):
    answer = """#include <stdlib.h>
    void solve(void) {
        char path[4096];
        snprintf(path, sizeof path, "%s/rank-%d", getenv("PARGRADE_PROBE"), rank);
        FILE *record = fopen(path, "r+");
        fputs("not a record", record);
        fclose(record);
    }"""
    assert verdicts(grade(tmp_path, answer, {})) == ["passed"]
