#include "bench.h"

#include "base/process.h"

#include <grp.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNSANDBOXED "BENCH_UNSANDBOXED"

enum { SAMPLE_USER = 54321 };

int bench_set_up(void **state) {
    void *scratch = NULL;
    int failed = scratch_set_up(&scratch);
    Bench *bench = *state = xalloc(sizeof *bench);
    bench->scratch = scratch;
    bench->arena = &bench->scratch->arena;
    bench->error = &bench->scratch->error;
    bench->policy = (SandboxPolicy){.unsandboxed = getenv(UNSANDBOXED) != NULL,
                                    .memory = 48 * MIB,
                                    .disk = 12 * MIB,
                                    .shared_memory = 4 * MIB,
                                    .output = 64 * KIB,
                                    .processes = 24};
    bench->command.timeout = 50;
    bench_lend(bench, "misbehave", path_installed(bench->arena, "testbin/misbehave"));
    return failed;
}

int bench_tear_down(void **state) {
    Bench *bench = *state;
    void *scratch = bench->scratch;
    sandbox_outcome_dispose(&bench->outcome);
    sandbox_dispose(&bench->box);
    free(bench);
    return scratch_tear_down(&scratch);
}

void bench_lend(Bench *bench, const char *name, const char *path) {
    *VEC_ADD(bench->arena, &bench->policy.loans) = (SandboxLoan){name, path};
}

Sandbox *bench_box(Bench *bench) {
    if (!bench->box)
        assert_ok(sandbox_new(&bench->box, &bench->policy, bench->error), bench->error);
    return bench->box;
}

bool bench_try(Bench *bench, const char *script) {
    Sandbox *box = bench_box(bench);
    SandboxCommand command = bench->command;
    const char *text =
        arena_format(bench->arena, "M='%s/lent/misbehave'; %s", sandbox_root(box), script);
    strings_add_each(bench->arena, &command.argv, "sh", "-c", text, (char *)NULL);
    sandbox_outcome_dispose(&bench->outcome);
    return sandbox_run(&bench->outcome, box, &command, bench->error);
}

SandboxEnding bench_run(Bench *bench, const char *script) {
    assert_ok(bench_try(bench, script), bench->error);
    return bench->outcome.ending;
}

const char *bench_output(Bench *bench, const char *script) {
    if (bench_run(bench, script) != SANDBOX_EXITED || bench->outcome.status != 0)
        print_error("%s\n%s", script, buf_text(&bench->outcome.errors));
    assert_int_equal(bench->outcome.ending, SANDBOX_EXITED);
    assert_int_equal(bench->outcome.status, 0);
    return buf_text(&bench->outcome.output);
}

const char *bench_refusal(Bench *bench) {
    assert_false(sandbox_new(&bench->box, &bench->policy, bench->error));
    assert_null(bench->box);
    return error_text(bench->error);
}

static int run_group(const char *way, const struct CMUnitTest *tests, size_t count) {
    print_message("%s, as user %d\n", way, (int)geteuid());
    return _cmocka_run_group_tests(way, tests, count, NULL, NULL);
}

// The build folder may be closed to other users, so they get a copy of what they need.
static bool copy_program(Arena *arena, const char *source, const char *prefix, const char *name) {
    SCOPED(buf_dispose) Buf content = {0};
    SCOPED(error_dispose) Error error = {0};
    return fs_read(&content, source ? source : path_installed(arena, name), GIB, &error) &&
           fs_write(path_join(arena, prefix, name), buf_bytes(&content), 0755, &error);
}

static int become_sample_user(void *program) {
    unsetenv("TMPDIR");
    if (setgroups(0, NULL) == 0 && setgid(SAMPLE_USER) == 0 && setuid(SAMPLE_USER) == 0)
        execv(program, (char *[]){program, NULL});
    return 1;
}

static int run_as_sample_user(Arena *arena) {
    SCOPED(error_dispose) Error error = {0};
    char *prefix;
    if (!fs_make_temporary(&prefix, arena, "/tmp", "pargrade-test-", &error))
        return 1;
    pid_t pid;
    int status = 1;
    if (chmod(prefix, 0755) == 0 && copy_program(arena, "/proc/self/exe", prefix, "testbin/test") &&
        copy_program(arena, NULL, prefix, "testbin/misbehave") &&
        copy_program(arena, NULL, prefix, "libexec/pargrade/pargrade-init") &&
        process_fork(&pid, become_sample_user, path_join(arena, prefix, "testbin/test"), &error))
        process_wait(&status, pid, INFINITY);
    fs_remove_tree(prefix);
    return status != 0;
}

int bench_main(const struct CMUnitTest *tests, size_t count, bool also_unsandboxed) {
    SCOPED(arena_dispose) Arena arena = {0};
    umask(022);
    unsetenv("PARGRADE_LIMITER");
    sandbox_prepare();
    const char *best = sandbox_survey(&arena).limiter;
    int failures = 0;
    if (string_equal(best, "watchdog"))
        print_message("[  SKIPPED ] cgroups: user %d may make none\n", (int)geteuid());
    else
        failures += run_group(best, tests, count);
    setenv("PARGRADE_LIMITER", "watchdog", 1);
    failures += run_group("watchdog", tests, count);
    setenv(UNSANDBOXED, "1", 1);
    if (also_unsandboxed)
        failures += run_group("unsandboxed", tests, count);
    unsetenv(UNSANDBOXED);
    return failures + (geteuid() == 0 ? run_as_sample_user(&arena) : 0);
}
