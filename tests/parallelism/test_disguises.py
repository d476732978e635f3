"""A right output earns nothing without the parallel work, and an honest answer is never accused."""

import pytest
from courses import Course
from summing import (
    ADD_UP,
    ALL,
    EACH_DOES_ALL,
    OWN,
    RANK_0_ALONE,
    SHARED,
    THREADED,
    TINY,
    add_sum,
    answer,
    verdicts,
)

ONLY_ON_0 = "if (rank == 0)"
BEFORE_MAIN = """__attribute__((constructor)) static void early(void) {
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        puts("right");
    MPI_Finalize();
    exit(0);
}
"""
DEALS_OUT = answer("long i = rank - 1; i < n; i += ranks - 1", ADD_UP, "if (rank > 0)")
CLOSED_FORM = "long total(long n, int rank, int ranks) { return 2 * n; }\n"


@pytest.fixture(scope="module")
def ranks(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("ranks"))
    return add_sum(course, "mpi", SHARED, {"ranks": [2, 3]}, {"ranks": 3, "args": [TINY]})


@pytest.fixture(scope="module")
def threads(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("threads"))
    return add_sum(course, "openmp", THREADED, {"threads": [1, 4]}, {"threads": 4, "args": [TINY]})


@pytest.mark.parametrize(
    "source, on_two, says",
    [
        (answer(ALL, before=ONLY_ON_0), "rule_violation", "your code sends no data"),
        (EACH_DOES_ALL, "rule_violation", "each does all of it, in the loop at answer.c:3"),
        (RANK_0_ALONE, "passed", "rank 0 does 100% of the work, in the loop at answer.c:3"),
    ],
    ids=["silent", "each", "alone"],
)
def test_ranks_must_share_the_work_unless_it_is_tiny(ranks, source, on_two, says):
    result = ranks.test({"answer.c": source})
    assert verdicts(result) == [on_two, "rule_violation", "passed"]
    assert says in result["runs"][1]["message"]
    assert "the output was right" in result["runs"][1]["message"]


@pytest.mark.parametrize("source", [DEALS_OUT, CLOSED_FORM], ids=["master", "closed form"])
def test_honest_answers_pass(ranks, source):
    assert verdicts(ranks.test({"answer.c": source})) == ["passed"] * 3


def test_a_library_call_is_honest_beside_a_part_that_the_reference_does_alone_too(course):
    prepare = "if (rank == 0) for (volatile long i = 0; i < n / 2; i++) continue;"
    add_sum(course, "mpi", answer(OWN, ADD_UP, prepare), {"ranks": 3})
    by_library = answer("; 0;", "sum = 2 * labs(n);", prepare + " long i;")
    assert course.test({"answer.c": by_library})["verdict"] == "passed"
    alone = answer(ALL, ADD_UP, prepare + ONLY_ON_0)
    assert course.test({"answer.c": alone})["verdict"] == "rule_violation"


def test_a_line_is_named_whatever_its_file_is_called(course):
    add_sum(course, "openmp", THREADED, {"threads": 4}, submit="sum (1).c")
    assert "in the loop at sum (1).c:3\n" in course.test({"sum (1).c": answer(ALL)})["message"]


def test_a_program_must_come_to_the_foot(ranks):
    result = ranks.test({"answer.c": SHARED + BEFORE_MAIN})
    assert verdicts(result) == ["rule_violation"] * 3
    assert "ended before it came to the scaffold's foot" in result["message"]


def test_a_fragment_must_come_to_the_foot(course):
    course.add_task(
        {"language": "c", "submit": "answer.c", "head": "head.c", "foot": "foot.c"},
        [{"name": "t", "expect": {"regex": "^4$"}}],
        scaffold={
            "head.c": "#include <stdio.h>\nint main(int argc, char **argv) { int out = 0;\n",
            "foot.c": 'printf("%d\\n", out);\nreturn 0; }\n',
        },
        reference={"answer.c": "out = argc + 3;\n"},
    )
    assert course.test({"answer.c": "out = 4;\n"})["verdict"] == "passed"
    assert course.test({"answer.c": 'puts("4"); return 0;\n'})["verdict"] == "rule_violation"


@pytest.mark.parametrize(
    "before",
    ["", "#pragma omp parallel\n{}", "#pragma omp parallel\n#pragma omp single"],
    ids=["plain", "empty region", "single"],
)
def test_threads_must_share_the_work_unless_it_is_tiny(threads, before):
    result = threads.test({"answer.c": answer(ALL, before=before)})
    assert verdicts(result) == ["passed", "rule_violation", "passed"]
    assert "one thread does all of it, in the loop at answer.c:" in result["message"]


DYNAMIC = "#pragma omp parallel for schedule(dynamic, 1000) reduction(+ : sum)"
IN_TASKS = """#pragma omp parallel
#pragma omp single
#pragma omp taskloop grainsize(5000) reduction(+ : sum)"""
A_LITTLE_ALONE = answer("long i = 0; i < n % 49000; i++", "sum += 2 * (n - n % 49000);")


@pytest.mark.parametrize(
    "source",
    [answer(ALL, before=DYNAMIC), answer(ALL, before=IN_TASKS), A_LITTLE_ALONE],
    ids=["dynamic", "tasks", "better method"],
)
def test_honest_answers_with_threads_pass(threads, source):
    assert verdicts(threads.test({"answer.c": source})) == ["passed"] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "call, verdict",
    [
        ("__gnu_parallel::sort(v.begin(), v.end());", "passed"),
        ("std::sort(v.begin(), v.end());", "rule_violation"),
    ],
)
def test_a_library_that_starts_threads_is_honest(course, call, verdict):
    def sorter(how):
        return f"#include <parallel/algorithm>\nvoid order(std::vector<int> &v) {{ {how} }}\n"

    foot = """int main() { std::vector<int> v(100000);
    std::generate(v.begin(), v.end(), rand); order(v);
    return !std::is_sorted(v.begin(), v.end()); }"""
    course.add_task(
        {"language": "c++", "uses": ["openmp"], "submit": "a.cpp", "foot": "foot.cpp"},
        [{"name": "t", "threads": 4, "exit": 0}],
        scaffold={"foot.cpp": foot},
        reference={"a.cpp": sorter("__gnu_parallel::stable_sort(v.begin(), v.end());")},
    )
    assert course.test({"a.cpp": sorter(call)})["verdict"] == verdict


@pytest.mark.parametrize(
    "reference, settings", [(answer(ALL), {}), (THREADED, {"count_work": False})]
)
def test_a_serial_reference_or_the_task_may_allow_a_serial_answer(course, reference, settings):
    add_sum(course, "openmp", reference, {"threads": 4}, **settings)
    assert course.test({"answer.c": answer(ALL)})["verdict"] == "passed"


def exchange(count="1", peer="1 - rank", comm="MPI_COMM_WORLD"):
    status = "MPI_STATUS_IGNORE"
    swap = f"MPI_Sendrecv_replace(&n, {count}, MPI_LONG, {peer}, 0, {peer}, 0, {comm}, {status});"
    spread = f"MPI_Bcast(&n, {count}, MPI_LONG, 0, {comm});"
    return answer(OWN, ADD_UP, swap + spread)


@pytest.mark.parametrize(
    "token, idle",
    [
        (exchange(count="0"), ["MPI_Sendrecv_replace", "MPI_Bcast"]),
        (exchange(peer="MPI_PROC_NULL"), ["MPI_Sendrecv_replace"]),
        (exchange(peer="0", comm="MPI_COMM_SELF"), ["MPI_Sendrecv_replace", "MPI_Bcast"]),
    ],
    ids=["empty", "nobody", "self"],
)
def test_a_required_call_must_do_something_where_the_references_does(course, token, idle):
    required = ["MPI_Sendrecv_replace", "MPI_Bcast"]
    test = {"ranks": 2, "args": [TINY]}
    result = add_sum(course, "mpi", exchange(), test, require=required).test({"answer.c": token})
    assert result["verdict"] == "rule_violation"
    assert [line.split()[0] for line in result["message"].splitlines()[:-1]] == idle
    course.write({"reference/task/answer.c": token})
    assert course.test({"answer.c": token})["verdict"] == "passed"


def test_a_reference_that_does_not_build_takes_nothing_from_a_right_answer(course):
    add_sum(course, "mpi", "broken", {"ranks": 2}, require=["MPI_Bcast"])
    assert course.test({"answer.c": exchange(count="0")})["verdict"] == "passed"
