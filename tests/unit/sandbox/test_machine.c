// How the sandbox copes with the machine around it.
#include "bench.h"

#include "base/clock.h"
#include "base/process.h"
#include "sandbox/contention.h"
#include "sandbox/hierarchy.h"
#include "sandbox/kernel.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Looks for bwrap in the scratch folder alone while the box starts.
static bool start_with_stand_in(Bench *bench, const char *script) {
    if (script)
        assert_int_equal(chmod(scratch_write(bench->scratch, "bwrap", script), 0755), 0);
    assert_int_equal(chmod(bench->scratch->folder, 0755), 0);
    const char *path = getenv("PATH");
    path = arena_strdup(bench->arena, path ? path : "/usr/bin:/bin");
    setenv("PATH", bench->scratch->folder, 1);
    bool started = sandbox_new(&bench->box, &bench->policy, bench->error);
    setenv("PATH", path, 1);
    return started;
}

static void a_missing_or_blocked_bubblewrap_names_the_ways_out(void **state) {
    Bench *bench = *state;
    assert_false(start_with_stand_in(bench, NULL));
    assert_contains(error_text(bench->error), "apt install bubblewrap");
    assert_contains(error_text(bench->error), "--no-sandbox");
    assert_false(start_with_stand_in(
        bench, "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"));
    assert_contains(error_text(bench->error), "uid map: Permission denied");
    assert_contains(error_text(bench->error), "AppArmor");
    assert_contains(error_text(bench->error), "--no-sandbox");
    assert_false(
        start_with_stand_in(bench, "#!/bin/sh\necho 'bwrap: Unknown option --perms' >&2; exit 1"));
    assert_contains(error_text(bench->error), "bubblewrap 0.5 or later");
}

static void an_old_bubblewrap_still_has_a_disk_limit(void **state) {
    Bench *bench = *state;
    const char *script = arena_format(bench->arena,
                                      "#!/bin/sh\ncase \"$*\" in *--size*) echo 'bwrap: Unknown "
                                      "option --size' >&2; exit 1; esac\n"
                                      "exec '%s' \"$@\"",
                                      path_find_program(bench->arena, "bwrap", NULL));
    assert_ok(start_with_stand_in(bench, script), bench->error);
    assert_int_equal(bench_run(bench, "head -c 20M /dev/zero >file; sleep 40"), SANDBOX_DISK_LIMIT);
}

static void a_bad_policy_is_named(void **state) {
    Bench *bench = *state;
    bench_lend(bench, "probe", "/no/such/probe.so");
    assert_contains(bench_refusal(bench), "cannot lend /no/such/probe.so: No such file");
    bench_lend(bench, "../work", "/usr");
    assert_contains(bench_refusal(bench), "must have a name within lent/");
}

static void the_survey_starts_a_box(void **state) {
    Bench *bench = *state;
    SandboxSurvey survey = sandbox_survey(bench->arena);
    assert_true(survey.works && survey.seccomp);
    assert_contains(survey.version, "0.");
    assert_contains(survey.limiter, cgroup_is_declined() ? "watchdog" : "cgroup v");
}

static int abandon_box(void *context) {
    Bench *bench = context;
    SCOPED(error_dispose) Error error = {0};
    return !fs_write(path_join(bench->arena, bench->scratch->folder, "group"),
                     bytes_of(bench_box(bench)->cgroup.groups[GROUP_MEMORY].path), 0600, &error);
}

static void groups_are_removed_even_after_a_crash(void **state) {
    Bench *bench = *state;
    if (cgroup_is_declined())
        skip();
    pid_t pid;
    int status;
    assert_ok(process_fork(&pid, abandon_box, bench, bench->error), bench->error);
    process_wait(&status, pid, INFINITY);
    const char *stale = kernel_read(bench->arena, AT_FDCWD,
                                    path_join(bench->arena, bench->scratch->folder, "group"));
    assert_contains(stale, "/pargrade-");
    const char *own =
        arena_strdup(bench->arena, bench_box(bench)->cgroup.groups[GROUP_MEMORY].path);
    assert_false(fs_exists(stale));
    bench_output(bench, "$M fork_and_leave 5");
    sandbox_dispose(&bench->box);
    assert_false(fs_exists(own));
}

// Makes the box inside a tighter group, which stands for a machine that is running out.
static void assert_fault_within(Bench *bench, const char *controller, const char *file,
                                const char *limit, const char *script, const char *message) {
    Hierarchies all = hierarchies_read(bench->arena);
    const char *home = hierarchy_own_group(bench->arena, &all, controller);
    const char *outer = cgroup_is_declined() ? NULL : hierarchy_make_group(bench->arena, home);
    if (!outer) {
        skip(); // needs cgroup v1
        return;
    }
    bench->policy.memory = GIB;
    bench->policy.processes = 100;
    assert_true(kernel_write(AT_FDCWD, path_join(bench->arena, outer, "tasks"), "0"));
    bool started = sandbox_new(&bench->box, &bench->policy, bench->error);
    assert_true(kernel_write(AT_FDCWD, path_join(bench->arena, home, "tasks"), "0"));
    bool limited = kernel_write(AT_FDCWD, path_join(bench->arena, outer, file), limit);
    kernel_write(AT_FDCWD, path_join(bench->arena, outer, "memory.memsw.limit_in_bytes"), limit);
    bool blamed = started && limited && bench_try(bench, script);
    sandbox_dispose(&bench->box);
    rmdir(outer);
    assert_false(blamed);
    assert_contains(error_text(bench->error), message);
}

static void the_machines_lack_of_memory_is_our_fault(void **state) {
    assert_fault_within(*state, "memory", "memory.limit_in_bytes", "32M", "$M private_memory 64",
                        "the machine ran out of memory");
}

static void the_machines_lack_of_processes_is_our_fault(void **state) {
    Bench *bench = *state;
    const Cgroup *cgroup = &bench_box(bench)->cgroup;
    if (cgroup->limiter == LIMITER_WATCHDOG || kernel_read_field(cgroup->pids, "pids.peak", "") < 0)
        skip();
    sandbox_dispose(&bench->box);
    assert_fault_within(bench, "pids", "pids.max", "16", "$M fork_and_leave 40",
                        "the machine refused a new process");
}

static void only_time_that_others_took_is_lost(void **state) {
    (void)state;
    static const struct {
        Window window;
        double lost;
    } cases[] = {
        {{.seconds = 1, .cores = 2}, 0},                                   // asleep, all busy
        {{.seconds = 1, .cores = 2, .ran = 2, .waited = 7}, 0},            // 9 ranks alone
        {{.seconds = 1, .cores = 2, .ran = 1, .waited = 1, .idle = 1}, 0}, // on one core
        {{.seconds = 1, .cores = 2, .ran = 0.25, .waited = 0.75}, 0.75},   // beside hogs
        {{.seconds = 1, .cores = 2, .ran = 1, .waited = 8}, 0.5},          // 9 ranks and hogs
        {{.seconds = 1, .cores = 2, .ran = 0.01, .waited = 0.03}, 0.03},   // mostly asleep
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(fabs(contention_lost_in(cases[i].window) - cases[i].lost) < 1e-9);
}

static int hog(void *context) {
    sched_setaffinity(0, sizeof(cpu_set_t), context);
    for (double end = clock_seconds() + 30; clock_seconds() < end;)
        continue;
    return 0;
}

static void lost_time_is_given_back(void **state) {
    Bench *bench = *state;
    if (kernel_read_field(AT_FDCWD, "/proc/self/schedstat", "") <= 0)
        skip();
    *VEC_ADD(bench->arena, &bench->policy.cores) = sched_getcpu();
    pid_t rival;
    assert_ok(process_fork(&rival, hog, &bench_box(bench)->cores, bench->error), bench->error);
    bench->command.timeout = 0.4;
    bench->command.stretch = 3;
    bool ran = bench_try(bench, "exec $M spin 1");
    process_end(rival);
    assert_ok(ran, bench->error);
    assert_int_equal(bench->outcome.ending, SANDBOX_TIMEOUT);
    assert_true(bench->outcome.lost_seconds > 0.1);
    assert_true(bench->outcome.seconds > 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_missing_or_blocked_bubblewrap_names_the_ways_out),
        BENCH_TEST(an_old_bubblewrap_still_has_a_disk_limit),
        BENCH_TEST(a_bad_policy_is_named),
        BENCH_TEST(the_survey_starts_a_box),
        BENCH_TEST(groups_are_removed_even_after_a_crash),
        BENCH_TEST(the_machines_lack_of_memory_is_our_fault),
        BENCH_TEST(the_machines_lack_of_processes_is_our_fault),
        cmocka_unit_test(only_time_that_others_took_is_lost),
        BENCH_TEST(lost_time_is_given_back),
    };
    return bench_main(tests, COUNT_OF(tests), false);
}
