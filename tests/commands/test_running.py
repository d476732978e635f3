"""How a run ends, and what is said about it."""

import re

import pytest
from programs import mpi_program, mpi_task, serial_program, serial_task

PRINTS_OK = [{"regex": "^ok$"}]


def run_mpi(course, body, ranks=2, test=None, **task):
    course.add_task(
        mpi_task(**task), [{"name": "t", "ranks": ranks, "expect": PRINTS_OK, **(test or {})}]
    )
    return course.test({"answer.c": mpi_program(body)})


def run_serial(course, body, test=None, **task):
    course.add_task(serial_task(**task), [{"name": "t", "expect": PRINTS_OK, **(test or {})}])
    return course.test({"answer.c": serial_program(body)})


def test_skipping_finalize_is_a_runtime_error_that_says_so(course):
    result = run_mpi(course, 'puts("ok"); return 0;')
    assert (result["verdict"], result["score"], result["status"]) == ("runtime_error", 0, 1)
    assert "MPI_Finalize" in result["message"]
    assert "the output was right" in result["message"]


def test_a_rank_that_leaves_before_init_is_named(course):
    course.add_task(mpi_task(timeout="60s"), [{"name": "t", "ranks": 2, "expect": []}])
    source = mpi_program("").replace(
        "MPI_Init(", 'if (*getenv("PARGRADE_RANK") == 49) return 0; MPI_Init('
    )
    result = course.test({"answer.c": source})
    assert result["verdict"] == "runtime_error"
    assert "rank 1 exited without calling MPI_Init" in result["message"]


def test_four_megabytes_fit_on_the_stack_and_sixteen_do_not(course):
    body = "volatile char big[SIZE << 20];\nfor (int i = 0; i < SIZE << 20; i++) big[i] = 1;"
    body += 'puts("ok");'
    assert run_mpi(course, body.replace("SIZE", "4"))["verdict"] == "passed"
    result = run_mpi(course, body.replace("SIZE", "16"))
    assert result["verdict"] == "runtime_error"
    assert "stack" in result["message"]


def test_the_first_rank_to_fail_is_named_with_its_line(course):
    result = run_mpi(
        course, "\nif (rank == 2)\n*(volatile int *)8 = 1;\nMPI_Barrier(MPI_COMM_WORLD);", 4
    )
    assert result["verdict"] == "runtime_error"
    assert re.match(r"rank 2 crashed at answer.c:3 .*SIGSEGV", result["message"])
    assert "mpirun" not in result["message"] and "-----" not in result["message"]


@pytest.mark.parametrize(
    "statement, said",
    [
        ("assert(rank < 0);", "rank 1 at answer.c:2: assertion failed: rank < 0"),
        (
            'fputs("no input\\n", stderr), exit(3);',
            "rank 1 exited with code 3 at answer.c:2\nits standard error:\n  no input",
        ),
        ("MPI_Abort(MPI_COMM_WORLD, 5);", "rank 1 at answer.c:2: .*MPI_Abort"),
        (
            "MPI_Send(&rank, 1, MPI_INT, 7, 0, MPI_COMM_WORLD);",
            "rank 1 at answer.c:2: .*MPI_ERR_RANK",
        ),
    ],
)
def test_each_kind_of_failure_has_its_words(course, statement, said):
    result = run_mpi(course, f"if (rank == 1)\n{statement}")
    assert result["verdict"] == "runtime_error"
    assert re.match(said, result["message"])
    assert "mpirun" not in result["message"] and "-----" not in result["message"]


def test_right_output_then_a_hang_shows_where_each_rank_was(course):
    body = """if (!rank) puts("ok");
if (rank) for (volatile int i = 0;; i ^= 1);
MPI_Barrier(MPI_COMM_WORLD);"""
    result = run_mpi(course, body, timeout="1500ms")
    assert result["verdict"] == "timeout"
    assert re.search(r"rank 0 +answer.c:3 +MPI_Barrier", result["message"])
    assert re.search(r"rank 1 +answer.c:2 ", result["message"])
    assert "the output was right" in result["message"]


def test_a_sleeper_is_found_on_its_line_and_not_woken(course):
    result = run_serial(course, 'sleep(600);\nputs("ok");', timeout="300ms")
    assert result["verdict"] == "timeout"
    assert "answer.c:1" in result["message"]
    assert "the output was right" not in result["message"]


def test_right_output_then_a_bad_exit_code(course):
    result = run_serial(course, 'puts("ok"); return 4;')
    assert result["verdict"] == "runtime_error"
    assert "code 4" in result["message"] and "the output was right" in result["message"]


@pytest.mark.parametrize(
    "ending",
    [
        "MPI_Finalize(); return 2;",
        "if (!rank) return 2;",
        "if (!rank) MPI_Abort(MPI_COMM_WORLD, 2);",
    ],
)
def test_an_expected_exit_code_holds_however_the_ranks_leave(course, ending):
    body = f'if (!rank) puts("ok");\n{ending}\nMPI_Barrier(MPI_COMM_WORLD);'
    assert run_mpi(course, body, test={"exit": 2})["verdict"] == "passed"


def test_any_exit_code_does_not_excuse_a_crash(course):
    assert run_serial(course, 'puts("ok"); abort();', {"exit": "any"})["verdict"] == "runtime_error"
    assert run_serial(course, 'puts("ok");', {"exit": 2})["verdict"] == "runtime_error"


def test_each_shape_gets_its_ranks_and_threads(course):
    body = """int threads = 0;
#pragma omp parallel reduction(+ : threads)
threads++;
if (!rank) printf("%d x %d\\n", size, threads);"""
    test = {"name": "t", "ranks": [1, 3], "threads": [1, 4], "points": 8}
    test["expect"] = [{"regex": "^{ranks} x {threads}$"}]
    course.add_task(mpi_task(uses=["mpi", "openmp"]), [test])
    result = course.test({"answer.c": mpi_program(body)})
    assert [(run["ranks"], run["threads"], run["score"]) for run in result["runs"]] == [
        (1, 1, 2),
        (1, 4, 2),
        (3, 1, 2),
        (3, 4, 2),
    ]


def test_a_limit_that_no_program_can_start_in_is_not_the_students_fault(course):
    result = run_mpi(course, 'puts("ok");', ranks=4, processes=4)
    assert (result["verdict"], result["score"], result["status"]) == ("internal_error", None, 3)
    assert "empty program" in result["message"]


def test_small_disk_and_output_limits_do_not_break_the_launch(course):
    assert (
        run_mpi(course, 'puts("ok");', ranks=4, disk="64KiB", output="1KiB")["verdict"] == "passed"
    )


SANITIZED = [
    (
        "address",
        "int *v = malloc(4 * sizeof *v);\n((volatile int *)v)[2 + size] = 1;",
        "heap-buffer-overflow",
    ),
    ("undefined", "volatile int most = 2147483647;\nmost += size;", "signed integer overflow"),
]


@pytest.mark.parametrize("sanitizer, body, said", SANITIZED)
def test_a_sanitizer_finds_what_a_plain_run_does_not(course, sanitizer, body, said):
    tests = [
        {"name": "plain", "ranks": 2, "expect": PRINTS_OK},
        {
            "name": "checked",
            "ranks": 2,
            "sanitize": [sanitizer],
            "exit": "any",
            "expect": PRINTS_OK,
        },
    ]
    course.add_task(mpi_task(), tests)
    result = course.test({"answer.c": mpi_program(body + ' puts("ok");')})
    assert [run["verdict"] for run in result["runs"]] == ["passed", "runtime_error"]
    assert re.match(rf"rank \d at answer.c:2: .*{said}", result["message"])


def test_a_correct_program_is_clean_under_the_sanitizers(course):
    body = 'MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); puts("ok");'
    assert run_mpi(course, body, sanitize=True)["verdict"] == "passed"


def test_the_shortcuts_change_no_result(course):
    body = """int *window, sum = 0; MPI_Win win; MPI_File file;
MPI_Win_allocate(sizeof sum, sizeof sum, MPI_INFO_NULL, MPI_COMM_WORLD, &window, &win);
*window = 0; MPI_Win_fence(0, win);
MPI_Accumulate(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win); MPI_Win_fence(0, win);
MPI_Allreduce(window, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); MPI_Win_free(&win);
MPI_File_open(MPI_COMM_WORLD, "out", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
MPI_File_write_at_all(file, rank, &"abc"[rank], 1, MPI_CHAR, MPI_STATUS_IGNORE);
MPI_File_close(&file); printf("%d\\n", sum);"""
    expect = [{"regex": "^3\n3\n3$"}, {"file": "out", "regex": "^abc$"}]
    course.add_task(mpi_task(), [{"name": "t", "ranks": 3, "expect": expect}])
    for flags in [], ["--no-shortcuts"]:
        result = course.test({"answer.c": mpi_program(body)}, *flags)
        assert (result["verdict"], result["message"]) == ("passed", "")


def test_a_window_over_the_programs_own_memory(course):
    body = """int sum = 0; MPI_Win win;
MPI_Win_create(&sum, sizeof sum, sizeof sum, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
MPI_Win_fence(0, win);
MPI_Accumulate(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
MPI_Win_fence(0, win); MPI_Win_free(&win);
if (sum == 3) puts("ok");"""
    assert run_mpi(course, body, ranks=3)["verdict"] == "passed"


def test_spawning_ranks_is_beyond_us_and_no_zero(course):
    body = """MPI_Comm others;
MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &others, 0);"""
    body = "MPI_Comm parent; MPI_Comm_get_parent(&parent); if (parent == MPI_COMM_NULL) {%s}" % body
    result = run_mpi(course, body)
    assert (result["verdict"], result["score"]) == ("skipped", None)
    assert "MPI_Comm_spawn" in result["message"]


def test_a_crash_recalls_the_compilers_warning(course):
    result = run_serial(course, "\nint *volatile lost = 8;\n*lost = 1;")
    assert result["verdict"] == "runtime_error"
    assert "the compiler had warned: answer.c:2:" in result["message"]
