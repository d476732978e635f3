#include "base/fs.h"
#include "base/path.h"

#include "sample.h"

#include <stdlib.h>
#include <unistd.h>

#define NEW_YORK "timezone: America/New_York\ntasks:\n  sum:\n"

static const Course *load_with(Scratch *scratch, const char *text) {
    sample_write(scratch, NULL, NULL);
    scratch_write(scratch, COURSE_FILE, text);
    return sample_load(scratch)->course;
}

static void has_defaults(void **state) {
    const Course *course = load_with(*state, "# nothing yet\n");
    assert_string_equal(course->timezone, "UTC");
    assert_string_equal(course->token_variable, "PARGRADE_GIT_TOKEN");
    assert_string_equal(joined(*state, &course->task_names), "sum");
    assert_true(course->fetch_timeout == 60 && !course->share_gpus && !course->emulate_gpus);
    assert_true(!course->mpi && !course->ssh_key && !course->token_hosts.count);
    assert_int_equal(course_schedule(course, "sum")->due, 0);
}

static void reads_settings(void **state) {
    const char *text = "mpi: tools/mpi\ngpus: {share: true, emulate: true}\n"
                       "git: {timeout: 2min, token_variable: TOKEN, token_hosts: git.example.org,"
                       " ssh_key: ~/.ssh/grader}";
    setenv("HOME", "/home/sample", 1);
    const Course *course = load_with(*state, text);
    assert_string_equal(course->mpi, sample_path(*state, "tools/mpi"));
    assert_string_equal(course->ssh_key, "/home/sample/.ssh/grader");
    assert_string_equal(course->token_variable, "TOKEN");
    assert_string_equal(joined(*state, &course->token_hosts), "git.example.org");
    assert_true(course->fetch_timeout == 120 && course->share_gpus && course->emulate_gpus);

    setenv("PARGRADE_MPI", "/opt/other", 1);
    course = load_with(*state, text);
    unsetenv("PARGRADE_MPI");
    assert_string_equal(course->mpi, "/opt/other");
}

static void reads_dates(void **state) {
    // The seconds are from GNU date.
    static const struct {
        const char *zone, *text;
        int64_t opens, due;
    } dates[] = {
        {"America/New_York", "2026-10-31 20:00", 1793491200, 1793491200},
        {"America/New_York", "2026-10-31T20:00:30", 1793491230, 1793491230},
        {"America/New_York", "2026-11-01T00:00:00.000Z", 1793491200, 1793491200},
        {"America/New_York", "2026-11-01 05:30+0530", 1793491200, 1793491200},
        {"America/New_York", "2026-11-01 1:30 -05:00", 1793514600, 1793514600},
        {"America/New_York", "2026-10-31 24:00", 1793505600, 1793505600},
        {"America/New_York", "2026-11-01", 1793505600, 1793595599},
        {"America/Havana", "2024-03-10", 1710046800, 1710129599},
        {"UTC", "2028-02-29", 1835395200, 1835481599},
    };
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        const char *text = arena_format(
            &scratch->arena, "timezone: %s\ntasks: {sum: {opens: &d %s, due: *d, closes: *d}}",
            dates[i].zone, dates[i].text);
        const Schedule *schedule = course_schedule(load_with(scratch, text), "sum");
        assert_int_equal(schedule->opens, dates[i].opens);
        assert_int_equal(schedule->due, dates[i].due);
        assert_int_equal(schedule->closes, dates[i].due);
    }
}

static void writes_times_in_its_own_zone(void **state) {
    Scratch *scratch = *state;
    setenv("TZ", "Asia/Tokyo", 1);
    const Course *course = load_with(scratch, NEW_YORK);
    assert_string_equal(course_format_time(&scratch->arena, course, 1793491200),
                        "2026-10-31 20:00:00 EDT");
    assert_string_equal(course_format_time(&scratch->arena, course, 1793514600),
                        "2026-11-01 01:30:00 EST");
    assert_string_equal(getenv("TZ"), "Asia/Tokyo");
}

// Zone files list the changes of the clocks up to 2037 at most, and give a rule for the rest.
static void follows_the_rule_for_irish_winters(void **state) {
    Scratch *scratch = *state;
    const Course *course = load_with(scratch, "timezone: Europe/Dublin\n");
    assert_string_equal(course_format_time(&scratch->arena, course, 2210241600),
                        "2040-01-15 12:00:00 GMT");
}

static void refuses_bad_dates(void **state) {
    static const Fault faults[] = {
        {"    due: 2026-11-01 01:30", "4:10", "happens twice in America/New_York"},
        {"    due: 2026-11-01 01:30", "4:10",
         "\"2026-11-01 01:30 -04:00\" or \"2026-11-01 01:30 -05:00\""},
        {"    due: 2026-03-08 02:30", "4:10", "does not exist in America/New_York"},
        {"    due: 2026-02-29", "4:10", "not a date"},
        {"    due: 2026-00-10", "4:10", "not a date"},
        {"    due: 2026-10-00", "4:10", "not a date"},
        {"    due: 01/02/2026", "4:10", "year-month-day"},
        {"    due: 2026-10-31 20:00 pm", "4:10", "24-hour"},
        {"    due: 2026-10-31 24:01", "4:10", "not a date"},
        {"    due: 2026-10-31 20:00 EST", "4:10", "EST is ambiguous"},
        {"    due:", "4:9", "is empty"},
        {"    opens: 2026-11-02\n    due: 2026-11-01", "5:10", "due is before opens"},
        {"    due: 2026-11-02\n    closes: 2026-11-01", "5:13", "closes is before due"},
        {"    opens: 2026-11-02\n    closes: 2026-11-01", "5:13", "closes is before opens"},
        {"    close: 2026-11-02", "4:5", "did you mean \"closes\"?"},
    };
    sample_write(*state, NULL, NULL);
    assert_faults(*state, COURSE_FILE, NEW_YORK, faults, COUNT_OF(faults));
}

static void refuses_bad_settings(void **state) {
    static const Fault faults[] = {
        {"timezone: America/New York", "1:11", "did you mean \"America/New_York\"?"},
        {"timezone: Berlin", "1:11", "did you mean \"Europe/Berlin\"?"},
        {"timezone: America", "1:11", "unknown time zone"},
        {"timezone: UTC+1", "1:11", "unknown time zone"},
        {"timezone: Europe/../UTC", "1:11", "unknown time zone"},
        {"timezone: EST", "1:11", "summer time"},
        {"tasks: {smu: {due: 2026-10-31}}", "1:9", "did you mean \"sum\"?"},
        {"tasks: [sum]", "1:8", "must be a mapping"},
        {"due: 2026-10-31", "1:1", "under \"tasks\""},
        {"timeout: 5s", "1:1", "under \"defaults\""},
        {"defaults: {timeout: soon}", "1:21", "such as 10s"},
        {"defaults: {language: c}", "1:12", "task.yaml"},
        {"git: {token_variable: $TOKEN}", "1:23", "without $"},
        {"git: {token_hosts: 'https://example.org'}", "1:20", "not a host's name"},
        {"gpus: 2", "1:7", "must be a mapping"},
        {"gpus: {share: maybe}", "1:15", "true or false"},
    };
    sample_write(*state, NULL, NULL);
    assert_faults(*state, COURSE_FILE, "", faults, COUNT_OF(faults));
}

// The course's root, or the error.
static const char *find_from(Scratch *scratch, const char *current, const char *named) {
    const Course *course;
    assert_int_equal(chdir(sample_path(scratch, current)), 0);
    bool found = course_load(&course, &scratch->arena, named, &scratch->error);
    assert_int_equal(chdir("/"), 0);
    return found ? path_name(course->root) : error_text(&scratch->error);
}

static void finds_the_course(void **state) {
    Scratch *scratch = *state;
    scratch_write(scratch, "cs101/scaffolds/sum/task.yaml", PLAIN_TASK);
    scratch_write(scratch, "cs101/testcases/sum/tests.yaml", "");
    scratch_write(scratch, "cs101/work/student/scaffolds/sum/task.yaml", PLAIN_TASK);
    scratch_write(scratch, "cs101/work/course.yaml", "");
    scratch_write(scratch, "misnamed/scaffolds/README", "");
    scratch_write(scratch, "misnamed/course.yml", "");
    assert_string_equal(find_from(scratch, "cs101", NULL), "cs101");
    assert_string_equal(find_from(scratch, "cs101/work/student", NULL), "cs101");
    assert_string_equal(find_from(scratch, "cs101", "work/student"), "student");
    assert_string_equal(find_from(scratch, "cs101", "work/"), "work");
    assert_contains(find_from(scratch, ".", NULL), "name it with -C FOLDER");
    assert_contains(find_from(scratch, "cs101", "testcases"), "testcases is not a course");
    assert_contains(find_from(scratch, ".", "absent"), "there is no folder \"absent\"");
    assert_contains(find_from(scratch, ".", "misnamed"), "rename it to course.yaml");
}

static void explains_unknown_tasks(void **state) {
    static const char *const cases[][2] = {
        {"summ", "unknown task \"summ\"; did you mean \"sum\"? The course has scan, sum"},
        {"../scaffolds/sum", "unknown task \"../scaffolds/sum\"; the course has scan, sum"},
        {"", "unknown task \"\""},
        {"short", "scaffolds/short/task.yml is not read under that name; rename it to task.yaml"},
        {"bare", "scaffolds/bare/ has no task.yaml"},
        {"scan", "testcases/scan/tests.yaml is missing"},
    };
    Scratch *scratch = *state;
    scratch_write(scratch, "scaffolds/scan/task.yaml", PLAIN_TASK);
    scratch_write(scratch, "scaffolds/short/task.yml", PLAIN_TASK);
    scratch_write(scratch, "scaffolds/bare/head.c", "");
    const Course *course = load_with(scratch, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Task *task;
        assert_false(task_load(&task, &scratch->arena, course, cases[i][0], &scratch->error));
        assert_int_equal(scratch->error.kind, ERROR_INPUT);
        assert_contains(error_text(&scratch->error), cases[i][1]);
    }
}

int main(void) {
    unsetenv("PARGRADE_MPI");
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(has_defaults),
        SCRATCH_TEST(reads_settings),
        SCRATCH_TEST(reads_dates),
        SCRATCH_TEST(writes_times_in_its_own_zone),
        SCRATCH_TEST(follows_the_rule_for_irish_winters),
        SCRATCH_TEST(refuses_bad_dates),
        SCRATCH_TEST(refuses_bad_settings),
        SCRATCH_TEST(finds_the_course),
        SCRATCH_TEST(explains_unknown_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
