#include "bench.h"

#include "base/clock.h"
#include "base/process.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static void endings_and_streams_are_kept_apart(void **state) {
    Bench *bench = *state;
    assert_int_equal(bench_run(bench, "printf 'a\\0b'; echo no >/dev/stderr; exit 139"),
                     SANDBOX_EXITED);
    assert_int_equal(bench->outcome.status, 139);
    assert_true(bytes_equal(buf_bytes(&bench->outcome.output), (Bytes){"a\0b", 3}));
    assert_string_equal(buf_text(&bench->outcome.errors), "no\n");
    assert_int_equal(bench_run(bench, "kill -SEGV $$"), SANDBOX_SIGNALLED);
    assert_int_equal(bench->outcome.status, SIGSEGV);
}

static void nothing_is_inherited(void **state) {
    Bench *bench = *state;
    SCOPED(fd_dispose) int leaky = open("/dev/null", O_RDONLY);
    assert_true(leaky >= 0);
    setenv("SAMPLE_TOKEN", "secret", 1);
    signal(SIGUSR1, SIG_IGN);
    strings_add_each(bench->arena, &bench->command.environment, "GIVEN=a b", "HOME=/x",
                     (char *)NULL);
    assert_string_equal(bench_output(bench, "echo $(env | cut -d= -f1 | sort) $GIVEN $HOME"),
                        "GIVEN HOME LSAN_OPTIONS PATH PWD TMPDIR a b /x\n");
    signal(SIGUSR1, SIG_DFL);
    // The fourth is the listing itself.
    assert_string_equal(bench_output(bench, "exec ls /proc/self/fd"), "0\n1\n2\n3\n");
    assert_int_equal(bench_run(bench, "kill -USR1 $$"), SANDBOX_SIGNALLED);
}

static void folder_input_and_rlimits_are_as_asked(void **state) {
    Bench *bench = *state;
    bench->policy.stack = 3 * MIB;
    assert_ok(sandbox_put(bench_box(bench), "work/a/in", bytes_of("text\n"), false, bench->error),
              bench->error);
    assert_string_equal(bench_output(bench, "cat; ls; ulimit -s; ulimit -Hs; ulimit -Hc"),
                        "a\n3072\n3072\n0\n");
    bench->command.folder = "work/a";
    bench->command.input = "work/a/in";
    assert_string_equal(bench_output(bench, "cat; ls"), "text\nin\n");
}

static void what_cannot_start_is_an_error(void **state) {
    Bench *bench = *state;
    SandboxCommand command = {0};
    strings_add(bench->arena, &command.argv, "no-such-compiler");
    assert_false(sandbox_run(&bench->outcome, bench_box(bench), &command, bench->error));
    assert_contains(error_text(bench->error), "cannot start no-such-compiler: No such file");
    bench_output(bench, "mkfifo fifo");
    bench->command.input = "work/fifo";
    assert_false(bench_try(bench, "true"));
    assert_contains(error_text(bench->error), "not a regular file: work/fifo");
    bench->command.input = NULL;
    assert_string_equal(bench_output(bench, "echo fine"), "fine\n");
}

static void a_sleeper_times_out(void **state) {
    Bench *bench = *state;
    bench->command.timeout = 0.15;
    assert_int_equal(bench_run(bench, "exec sleep 40"), SANDBOX_TIMEOUT);
    assert_true(bench->outcome.seconds >= 0.15);
}

static bool stop_when_told(double *pause, Sandbox *box, void *context) {
    (void)pause;
    return sandbox_get(context, box, "probe/stop", 10) == SANDBOX_FILE_READ;
}

static void the_watch_reads_files_and_stops_the_command(void **state) {
    Bench *bench = *state;
    SCOPED(buf_dispose) Buf said = {0};
    bench->command.watch = stop_when_told;
    bench->command.watch_context = &said;
    assert_int_equal(bench_run(bench, "cd ../probe; echo now >new; mv new stop; sleep 40"),
                     SANDBOX_STOPPED);
    assert_string_equal(buf_text(&said), "now\n");
}

static bool is_locked(const char *path) {
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0;
}

static bool lock_becomes(const char *path, bool locked) {
    for (double deadline = clock_seconds() + 30; is_locked(path) != locked; clock_sleep(0.01))
        if (clock_seconds() > deadline)
            return false;
    return true;
}

// The program's lock on this shows from outside whether any of its processes is alive.
static const char *lend_lock(Bench *bench) {
    const char *path = scratch_write(bench->scratch, "locks/one", "");
    bench_lend(bench, "locks", path_folder(bench->arena, path));
    return path;
}

static void no_process_outlives_its_command(void **state) {
    Bench *bench = *state;
    const char *lock = lend_lock(bench);
    bench_output(bench, "$M survive ../lent/locks/one");
    assert_false(is_locked(lock));
}

static int supervise_a_survivor(void *context) {
    Bench *bench = context;
    setenv("TMPDIR", path_join(bench->arena, bench->scratch->folder, "tmp"), 1);
    return bench_try(bench, "$M survive ../lent/locks/one; sleep 50");
}

static void killing_the_supervisor_leaves_nothing(void **state) {
    Bench *bench = *state;
    const char *lock = lend_lock(bench);
    const char *temporary = path_join(bench->arena, bench->scratch->folder, "tmp");
    assert_ok(fs_make_folders(temporary, 0700, bench->error), bench->error);
    pid_t supervisor;
    int status;
    assert_ok(process_fork(&supervisor, supervise_a_survivor, bench, bench->error), bench->error);
    bool started = lock_becomes(lock, true);
    kill(supervisor, SIGKILL);
    process_wait(&status, supervisor, INFINITY);
    assert_true(started);
    assert_true(lock_becomes(lock, false));
    for (int i = 0; i < 3000 && rmdir(temporary) != 0; i++)
        clock_sleep(0.01);
    assert_false(fs_exists(temporary));
}

static void a_pinned_program_stays_on_its_core(void **state) {
    Bench *bench = *state;
    int core = sched_getcpu();
    *VEC_ADD(bench->arena, &bench->policy.cores) = core;
    assert_string_equal(bench_output(bench, "$M leave_cores"),
                        arena_format(bench->arena, "1 on %d\n", core));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(endings_and_streams_are_kept_apart),
        BENCH_TEST(nothing_is_inherited),
        BENCH_TEST(folder_input_and_rlimits_are_as_asked),
        BENCH_TEST(what_cannot_start_is_an_error),
        BENCH_TEST(a_sleeper_times_out),
        BENCH_TEST(the_watch_reads_files_and_stops_the_command),
        BENCH_TEST(killing_the_supervisor_leaves_nothing),
        BENCH_TEST(no_process_outlives_its_command),
        BENCH_TEST(a_pinned_program_stays_on_its_core),
    };
    return bench_main(tests, COUNT_OF(tests), true);
}
