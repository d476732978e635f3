#include "bench.h"

#include "base/process.h"

#include <arpa/inet.h>
#include <linux/capability.h>
#include <math.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *scratch_path(Bench *bench, const char *name) {
    return path_join(bench->arena, bench->scratch->folder, name);
}

static const char *output_in_scratch(Bench *bench, const char *script) {
    return bench_output(
        bench, arena_format(bench->arena, "cd '%s' && %s", bench->scratch->folder, script));
}

static int try_namespace(void *unused) {
    (void)unused;
    return unshare(CLONE_NEWNS) != 0;
}

static int status_of(Bench *bench, int (*work)(void *context)) {
    pid_t pid;
    int status = -1;
    assert_ok(process_fork(&pid, work, bench, bench->error), bench->error);
    process_wait(&status, pid, INFINITY);
    return status;
}

// The scratch folder has mode 0700, as a home may.
static void mount_from_scratch(Bench *bench, const char *name) {
    if (geteuid() == 0 && status_of(bench, try_namespace) != 0)
        assert_int_equal(chmod(bench->scratch->folder, 0755), 0);
    strings_add(bench->arena, &bench->policy.mounts, scratch_path(bench, name));
}

static void only_mounts_are_seen_and_masks_win(void **state) {
    Bench *bench = *state;
    static const char *const files[] = {"unmounted/secret",    "opt/tool",
                                        "opt/course/secret",   "opt/course/inner/secret",
                                        "opt/course/mpi/tool", "both/secret"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        scratch_write(bench->scratch, files[i], "text\n");
    assert_int_equal(symlink("opt", scratch_path(bench, "alias")), 0);
    static const char *const mounts[] = {"opt/course/mpi", "alias", "both", "missing"};
    for (size_t i = 0; i < COUNT_OF(mounts); i++)
        mount_from_scratch(bench, mounts[i]);
    static const char *const masks[] = {"alias/course", "opt/course/inner", "both", "unmounted"};
    for (size_t i = 0; i < COUNT_OF(masks); i++)
        strings_add(bench->arena, &bench->policy.masks, scratch_path(bench, masks[i]));
    bench_lend(bench, "inner", scratch_path(bench, "opt/course/inner"));
    // Twice, since /tmp is emptied in between.
    for (int i = 0; i < 2; i++)
        assert_string_equal(output_in_scratch(bench, "echo $(find . | sort)"),
                            ". ./alias ./alias/course ./alias/tool ./both ./opt ./opt/course "
                            "./opt/course/mpi ./opt/course/mpi/tool ./opt/tool\n");
    assert_string_equal(bench_output(bench, "cat ../lent/inner/secret"), "text\n");
    assert_string_equal(output_in_scratch(bench, "find * -writable"), "");
}

static void only_the_writable_areas_are_writable(void **state) {
    assert_string_equal(
        bench_output(*state, "echo $(find / /box/* /dev /dev/shm /etc /tmp /usr -maxdepth 0 "
                             "-writable); whoami; ls /etc/shadow /home /root /var 2>&- || true"),
        "/box/log /box/probe /box/work /dev/shm /tmp\nstudent\n");
}

static void a_device_is_there_only_when_given(void **state) {
    Bench *bench = *state;
    // It stands for a GPU, and is never opened.
    if (!fs_exists("/dev/kmsg"))
        skip();
    const char *script = "ls -d /dev/kmsg /sys/bus || true";
    assert_string_equal(bench_output(bench, script), "");
    sandbox_dispose(&bench->box);
    strings_add(bench->arena, &bench->policy.devices, "/dev/kmsg");
    assert_string_equal(bench_output(bench, script), "/dev/kmsg\n/sys/bus\n");
}

static void roots_own_files_stay_closed(void **state) {
    Bench *bench = *state;
    if (geteuid() != 0)
        skip();
    scratch_write(bench->scratch, "opt/open", "open\n");
    assert_int_equal(chmod(scratch_write(bench->scratch, "opt/closed", "secret\n"), 0660), 0);
    mount_from_scratch(bench, "opt");
    assert_string_equal(output_in_scratch(bench, "cat opt/open opt/closed || true"), "open\n");
    assert_contains(buf_text(&bench->outcome.errors), "Permission denied");
}

static void lend_closed_files(Bench *bench) {
    const char *large = scratch_write(bench->scratch, "closed/large", "");
    const char *tool = scratch_write(bench->scratch, "closed/in/tool", "#!/bin/sh\necho ran");
    assert_int_equal(truncate(large, MIB) | chmod(tool, 0700), 0);
    assert_int_equal(symlink("in/tool", scratch_path(bench, "closed/link")), 0);
    assert_int_equal(chmod(scratch_path(bench, "closed/in"), 0700), 0);
    bench_lend(bench, "deep/folder", scratch_path(bench, "closed"));
}

#define USE_LOANS "cd ../lent/deep/folder; ./link; wc -c <large; find . -writable"

static void loans_work_whatever_their_modes(void **state) {
    Bench *bench = *state;
    lend_closed_files(bench);
    assert_string_equal(bench_output(bench, USE_LOANS), "ran\n1048576\n");
}

static int work_without_sys_admin(void *context) {
    Bench *bench = context;
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2];
    syscall(SYS_capget, &header, sets);
    sets[0].effective &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
    if (syscall(SYS_capset, &header, sets) != 0 ||
        !sandbox_new(&bench->box, &bench->policy, bench->error) || !bench_try(bench, USE_LOANS) ||
        !string_equal(buf_text(&bench->outcome.output), "ran\n1048576\n"))
        return 1;
    sandbox_dispose(&bench->box);
    strings_add(bench->arena, &bench->policy.mounts, scratch_path(bench, "closed"));
    return sandbox_new(&bench->box, &bench->policy, bench->error) ||
           !bytes_contain(buf_bytes(&bench->error->message), "root lacks CAP_SYS_ADMIN");
}

static void a_weak_root_copies_loans_and_explains_mounts(void **state) {
    if (geteuid() != 0)
        skip();
    lend_closed_files(*state);
    assert_int_equal(status_of(*state, work_without_sys_admin), 0);
}

static void the_hosts_loopback_is_out_of_reach(void **state) {
    Bench *bench = *state;
    SCOPED(fd_dispose) int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(server, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(server, 4), 0);
    assert_int_equal(getsockname(server, (struct sockaddr *)&address, &size), 0);
    const char *script =
        arena_format(bench->arena, "$M connect_to_loopback %d; echo $?", ntohs(address.sin_port));
    assert_string_equal(bench_output(bench, script), "1\n");
    sandbox_dispose(&bench->box);
    bench->policy.unsandboxed = true;
    assert_string_equal(bench_output(bench, script), "0\n");
}

static void the_init_cannot_be_harmed(void **state) {
    assert_string_equal(bench_output(*state, "exec $M pester_init"),
                        "memory: Permission denied\ndescriptors: Permission denied\n"
                        "limits: Operation not permitted\npriority: Operation not permitted\n");
    assert_int_equal(bench_run(*state, "kill -KILL 0"), SANDBOX_SIGNALLED);
    assert_string_equal(bench_output(*state, "set -- /proc/[0-9]*; echo $#"), "2\n");
}

static void odd_system_calls_are_refused(void **state) {
    assert_string_equal(bench_output(*state, "$M odd_calls"),
                        "ptrace: Operation not permitted\n"
                        "process_vm_readv: done\n"
                        "unshare: Operation not permitted\n"
                        "clone: Operation not permitted\n"
                        "clone3: Function not implemented\n"
                        "io_uring: Function not implemented\n"
                        "keyctl: Operation not permitted\n"
                        "tiocsti: Operation not permitted\n"
                        "packet: Address family not supported by protocol\n"
                        "inet: done\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(only_mounts_are_seen_and_masks_win),
        BENCH_TEST(only_the_writable_areas_are_writable),
        BENCH_TEST(a_device_is_there_only_when_given),
        BENCH_TEST(roots_own_files_stay_closed),
        BENCH_TEST(loans_work_whatever_their_modes),
        BENCH_TEST(a_weak_root_copies_loans_and_explains_mounts),
        BENCH_TEST(the_hosts_loopback_is_out_of_reach),
        BENCH_TEST(the_init_cannot_be_harmed),
        BENCH_TEST(odd_system_calls_are_refused),
    };
    return bench_main(tests, COUNT_OF(tests), false);
}
