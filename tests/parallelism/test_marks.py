"""Marks by counted work."""

import pytest
from courses import Course, pargrade
from loads import busy
from summing import (
    ADD_UP,
    ALL,
    LARGE,
    OWN,
    RANK_0_ALONE,
    SHARED,
    THREADED,
    add_sum,
    answer,
    verdicts,
)

COUNTED = {"by": "counted", "scale": {"2": "0%", "6": "100%"}}
WEAK = {"by": "weak", "scale": {"0.5": "0%", "0.9": "100%"}}
HALF_OF_THE_RANKS = answer("long i = rank; i < n; i += 4", ADD_UP, "if (rank < 4)")
IN_TURN = answer(
    OWN,
    "if (rank + 1 < ranks) MPI_Send(&sum, 1, MPI_LONG, rank + 1, 0, MPI_COMM_WORLD);"
    "MPI_Bcast(&sum, 1, MPI_LONG, ranks - 1, MPI_COMM_WORLD);",
    "if (rank) MPI_Recv(&sum, 1, MPI_LONG, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);",
)
REPEATED = answer(ALL, "MPI_Bcast(&sum, 1, MPI_LONG, 0, MPI_COMM_WORLD);")


@pytest.fixture(scope="module")
def eight(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("eight"))
    return add_sum(course, "mpi", SHARED, {"ranks": 8, "speed": COUNTED})


def test_shared_work_has_full_marks_on_fewer_cores_than_ranks(eight):
    result = eight.test({"answer.c": SHARED})
    assert (result["score"], result["advice"]) == (1, [])
    assert result["runs"][0]["parallelism"] == pytest.approx(8, rel=0.01)
    assert "a counted speed-up of 8.00 on 8 ranks" in result["runs"][0]["message"]


@pytest.mark.parametrize(
    "source, score, says",
    [
        (RANK_0_ALONE, 0, "rank 0 does 100% of the work, in the loop at answer.c:3"),
        (IN_TURN, 0, "wait for one another: 100% of the work is done in turn"),
        (REPEATED, 0, "times the work that is needed, in the loop at answer.c:3"),
        (HALF_OF_THE_RANKS, 0.5, "does 25% of the work"),
    ],
    ids=["alone", "in turn", "repeated", "half"],
)
def test_the_message_says_where_the_serial_part_is(eight, source, score, says):
    result = eight.test({"answer.c": source})
    assert result["verdict"] == "too_slow"
    assert result["score"] == pytest.approx(score, abs=0.03)
    assert says in result["message"]


def test_a_kit_gives_the_graders_figure(eight):
    kit = eight.folder / "kit"
    assert eight.run("kit", "task", "-o", kit).status == 0
    (kit / "answer.c").write_text(HALF_OF_THE_RANKS)
    at_home = pargrade("test", "--json", cwd=kit).json["runs"][0]
    graded = eight.test({"answer.c": HALF_OF_THE_RANKS})["runs"][0]
    assert 0 < at_home["score"] < 1
    for key in ("score", "message", "work", "chain", "serial_work"):
        assert at_home[key] == graded[key]


def test_a_scale_that_the_reference_misses_is_the_tasks_fault(course):
    add_sum(course, "openmp", THREADED, {"threads": 3, "speed": COUNTED})
    result = course.test({"answer.c": THREADED})
    assert result["verdict"] == "internal_error"
    assert "reference fails" in result["message"]


def test_without_a_reference_a_program_is_held_against_itself(course):
    add_sum(course, "openmp", None, {"threads": 8, "speed": COUNTED})
    assert verdicts(course.test({"answer.c": THREADED})) == ["passed"]
    assert course.test({"answer.c": answer(ALL)})["score"] == 0


def test_weak_scaling_sets_each_run_against_one_share_of_the_input(course):
    add_sum(course, "mpi", SHARED, {"ranks": [2, 4], "args": [LARGE, "{ranks}"], "speed": WEAK})
    shared = course.test({"answer.c": SHARED})
    assert shared["score"] == 1
    assert "a counted weak efficiency of 1.00 on 4 ranks" in shared["runs"][1]["message"]
    alone = course.test({"answer.c": RANK_0_ALONE})
    assert verdicts(alone) == ["too_slow"] * 2
    assert "weak efficiency of 0.25" in alone["runs"][1]["message"]


def test_a_program_that_cannot_be_counted_has_no_mark_yet(course):
    add_sum(course, "openmp", THREADED, {"threads": 8, "speed": COUNTED})
    shy = "#include <string.h>\n__attribute__((constructor)) static void shy(void) {\n"
    shy += 'if (strstr(getenv("LD_PRELOAD"), "count.so")) abort(); }\n'
    result = course.test({"answer.c": shy + THREADED})
    assert (result["verdict"], result["score"]) == ("skipped", None)
    assert "its work could not be counted" in result["message"]


@pytest.mark.parametrize(
    "speed, says",
    [
        ({**COUNTED, "timed": True}, "timed goes with `by: weak`"),
        ({**COUNTED, "work": "1 FLOP"}, "counted work has no rate"),
    ],
)
def test_keys_that_do_not_go_with_a_count_are_refused(course, speed, says):
    add_sum(course, "mpi", SHARED, {"speed": speed})
    outcome = course.run("verify", "task")
    assert outcome.status == 2 and says in outcome.errors


@pytest.mark.slow
def test_twenty_gradings_under_different_loads_give_the_same_marks(course):
    speed = {"by": "counted", "scale": {"1": "0%", "7.5": "100%"}}
    add_sum(course, "mpi", SHARED, {"ranks": 8, "speed": speed})
    seen = set()
    for grading in range(20):
        with busy(grading % 5):
            [run] = course.test({"answer.c": HALF_OF_THE_RANKS})["runs"]
        seen.add((run["score"], run["work"], run["chain"]))
    [(score, _, _)] = seen
    assert 0 < score < 1


@pytest.mark.slow
def test_timed_weak_scaling_has_one_share_on_one_core_as_its_yardstick(course):
    speed = {"by": "weak", "timed": True, "scale": {"0": "0%", "0.01": "100%"}}
    add_sum(
        course, "openmp", THREADED, {"threads": 2, "args": [LARGE, "{threads}"], "speed": speed}
    )
    shy = THREADED.replace("return sum;", f"if (n == {LARGE}) abort(); return sum;")
    result = course.test({"answer.c": shy})
    if result["verdict"] == "skipped":
        pytest.skip("this machine has one core")
    assert "when it was timed on one core" in result["message"]
