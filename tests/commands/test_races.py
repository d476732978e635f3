"""`sanitize: races`: a race between OpenMP threads is found every time, and nothing else is."""

import os

import pytest
from tiny_tasks import WHOLE_PROGRAM, assert_verdict, program

TASK = {**WHOLE_PROGRAM, "uses": ["openmp"]}
WATCHED = {"name": "watched", "threads": 3, "sanitize": "races", "expect": {"regex": "^3000$"}}

# The line of each race is the one with the word "here".
RACES = {
    "a shared sum": """long sum = 0;
        #pragma omp parallel for
        for (int i = 0; i < 3000; i++)
            sum += argc; // here
        printf("%ld\\n", sum);""",
    "shared counts, after work that only one thread has": """static long counts[5], notes[40];
        #pragma omp parallel
        {
            #pragma omp master
            for (int i = 0; i < 40 * argc; i++) notes[i] = i * i;
            #pragma omp for
            for (int i = 0; i < 3000; i++)
                counts[i % 5]++; // here
        }
        printf("%ld\\n", counts[argc] * 5 * notes[argc]);""",
    "two locks for one sum": """long sum = 0;
        #pragma omp parallel sections
        {
            { _Pragma("omp critical(a)") sum += 1000; } _Pragma("omp section") \
            { _Pragma("omp critical(b)") sum += 2000; } // here
        }
        printf("%ld\\n", sum);""",
}

EVERY_WAY_OF_ORDERING = """
    long critical = 0, locked = 0, atomic = 0, reduced[2] = {0}, ordered = 0;
    long tasked = 0, passed = 0;
    double real = 0;
    char own[3000];
    int ready = 0, bytes = 0;
    omp_lock_t lock;
    omp_init_lock(&lock);
    #pragma omp parallel
    {
        #pragma omp for schedule(dynamic, 7) reduction(+ : reduced[:2]) ordered
        for (int i = 0; i < 300; i++) {
            #pragma omp critical
            critical++;
            omp_set_lock(&lock);
            locked++;
            omp_unset_lock(&lock);
            #pragma omp atomic
            atomic++;
            #pragma omp atomic
            real += 1;
            reduced[i % 2]++;
            #pragma omp ordered
            ordered++;
        }
        #pragma omp for schedule(static, 1)
        for (int i = 0; i < 300; i++)
            own[i] = 1;
        #pragma omp single
        for (int i = 0; i < 300; i++) {
            bytes += own[i];
            #pragma omp task depend(inout : tasked)
            tasked++;
        }
        if (omp_get_thread_num() == 0) {
            passed = 300;
            __atomic_store_n(&ready, 1, __ATOMIC_RELEASE);
        } else if (omp_get_thread_num() == 1) {
            while (!__atomic_load_n(&ready, __ATOMIC_ACQUIRE))
                continue;
            passed *= 2;
        }
    }
    printf("%g\\n", critical + locked + atomic + real + reduced[0] + reduced[1] + ordered + bytes +
                    tasked + passed);"""


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


@pytest.mark.parametrize("race", RACES)
def test_a_race_is_found_even_if_the_threads_never_run_at_once(course, race):
    source = program(RACES[race])
    line = source[: source.index("// here")].count("\n") + 1
    course.add_task(TASK, [{**WATCHED, "repeat": 3}])
    result = course.test({"main.c": source}, preexec_fn=on_one_core)
    assert_verdict(result, "runtime_error", f"main.c:{line}: a data race")
    assert f"main.c:{line}: the other thread's write" in result["message"]


@pytest.mark.parametrize("language", ["c", "c++"])
def test_ordered_accesses_are_no_race(course, language):
    course.add_task({**TASK, "language": language}, [WATCHED])
    source = "#include <omp.h>\n" + program(EVERY_WAY_OF_ORDERING)
    assert_verdict(course.test({"main.c": source}), "passed")


@pytest.mark.parametrize(
    "task, sanitize, complaint",
    [
        (WHOLE_PROGRAM, "races", '"uses: [openmp]"'),
        (TASK, ["races", "address"], "races runs alone"),
    ],
)
def test_a_test_that_cannot_be_watched_is_refused(course, task, sanitize, complaint):
    course.add_task(task, [{**WATCHED, "sanitize": sanitize}])
    outcome = course.run("test", "task", course.hand_in({"main.c": program("")}))
    assert outcome.status == 2 and complaint in outcome.errors


def test_a_courses_default_passes_over_tasks_without_threads(course):
    course.write({"course.yaml": "defaults: {sanitize: races}\n"})
    course.add_task(WHOLE_PROGRAM, [{"name": "plain", "expect": {"not_regex": "races"}}])
    assert_verdict(course.test({"main.c": program('puts(getenv("LD_PRELOAD"));')}), "passed")
