#include "sandbox/filter.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

// An "error" of 0: the call seems to work and does nothing.
enum { PRETEND = 0, INIT_PID = 1 };

typedef struct {
    scmp_filter_ctx context;
    int failure;
} Filter;

static const char *const forbidden[] = {
    // Other processes' memory and descriptors.
    "ptrace", "process_madvise", "pidfd_getfd", "kcmp",
    // The view of the file system, and namespaces.
    "mount", "umount2", "pivot_root", "chroot", "open_tree", "move_mount", "fsopen", "fsconfig",
    "fsmount", "fspick", "mount_setattr", "open_by_handle_at", "setns",
    // Large parts of the kernel that no coursework needs.
    "add_key", "request_key", "keyctl", "bpf", "perf_event_open", "userfaultfd", "fanotify_init",
    "syslog", "acct", "quotactl", "swapon", "swapoff", "reboot", "kexec_load", "kexec_file_load",
    "init_module", "finit_module", "delete_module", "modify_ldt", "iopl", "ioperm"};

// Libraries fall back from these when they seem not to exist. A filter cannot read clone3's flags,
// and the queues and secret memory are memory that the watchdog cannot see.
static const char *const absent[] = {
    "clone3", "io_uring_setup", "io_uring_enter", "io_uring_register",
    "msgget", "mq_open",        "memfd_secret"};

static void deny_if(Filter *filter, const char *call, int reason, unsigned count,
                    const struct scmp_arg_cmp *conditions) {
    int number = seccomp_syscall_resolve_name(call);
    // Negative: this architecture has no such call.
    if (number >= 0 && !filter->failure)
        filter->failure = -seccomp_rule_add_array(filter->context, SCMP_ACT_ERRNO((unsigned)reason),
                                                  number, count, conditions);
}

// The kernel ignores the upper half of an int argument, so the filter must too.
static struct scmp_arg_cmp int_is(unsigned argument, unsigned value) {
    return (struct scmp_arg_cmp){argument, SCMP_CMP_MASKED_EQ, UINT32_MAX, value};
}

static void deny_when(Filter *filter, const char *call, int reason, struct scmp_arg_cmp condition) {
    deny_if(filter, call, reason, 1, &condition);
}

static void deny_namespaces(Filter *filter) {
    // Every other kind needs a capability, which only a new user namespace would give.
    struct scmp_arg_cmp new_user = {0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER};
    deny_when(filter, "clone", EPERM, new_user);
    deny_if(filter, "unshare", EPERM, 0, NULL);
}

static void deny_odd_sockets(Filter *filter) {
    for (unsigned family = 0; family < AF_NETLINK; family++)
        if (family != AF_UNIX && family != AF_INET && family != AF_INET6)
            deny_when(filter, "socket", EAFNOSUPPORT, SCMP_A0(SCMP_CMP_EQ, family, 0));
    deny_when(filter, "socket", EAFNOSUPPORT, SCMP_A0(SCMP_CMP_GT, AF_NETLINK, 0));
    deny_when(filter, "socketpair", EAFNOSUPPORT, SCMP_A0(SCMP_CMP_NE, AF_UNIX, 0));
    // Netlink protocol 0 lists the interfaces, which MPI and NCCL do.
    struct scmp_arg_cmp other_netlink[] = {SCMP_A0(SCMP_CMP_EQ, AF_NETLINK, 0),
                                           SCMP_A2(SCMP_CMP_NE, 0, 0)};
    deny_if(filter, "socket", EAFNOSUPPORT, 2, other_netlink);
}

// The init runs as the same user, who could otherwise starve it.
static void protect_init(Filter *filter) {
    static const char *const calls[] = {"prlimit64", "sched_setscheduler", "sched_setattr"};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        deny_when(filter, calls[i], EPERM, int_is(0, INIT_PID));
    deny_when(filter, "setpriority", EPERM, int_is(1, INIT_PID));
    deny_when(filter, "setpriority", EPERM, int_is(0, PRIO_USER));
}

// MPI's one-sided calls and large messages copy straight from rank to rank. These calls name a
// process by its number, and in an isolated box only its own processes have one.
static void confine_copies(Filter *filter, bool isolated) {
    static const char *const calls[] = {"process_vm_readv", "process_vm_writev"};
    struct scmp_arg_cmp of_init = int_is(0, INIT_PID);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        deny_if(filter, calls[i], EPERM, isolated ? 1 : 0, &of_init);
}

static void add_rules(Filter *filter, bool pinned, bool isolated) {
    for (size_t i = 0; i < COUNT_OF(forbidden); i++)
        deny_if(filter, forbidden[i], EPERM, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        deny_if(filter, absent[i], ENOSYS, 0, NULL);
    deny_when(filter, "ioctl", EPERM, int_is(1, TIOCSTI));
    deny_when(filter, "ioctl", EPERM, int_is(1, TIOCLINUX));
    // It would hide the process's descriptors from the watchdog.
    deny_when(filter, "prctl", PRETEND, int_is(0, PR_SET_DUMPABLE));
    // OpenMP and hwloc give up when binding is refused.
    if (pinned)
        deny_if(filter, "sched_setaffinity", PRETEND, 0, NULL);
    deny_namespaces(filter);
    deny_odd_sockets(filter);
    protect_init(filter);
    confine_copies(filter, isolated);
}

bool filter_compile(int *out, bool pinned, bool isolated, Error *error) {
    *out = memfd_create("filter", MFD_CLOEXEC);
    Filter filter = {.context = *out < 0 ? NULL : seccomp_init(SCMP_ACT_ALLOW)};
    if (!filter.context)
        return fail_errno(error, "cannot make the seccomp filter");
    // Where the kernel is too old for this, the default stands, which kills the calling thread.
    seccomp_attr_set(filter.context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    add_rules(&filter, pinned, isolated);
    if (!filter.failure)
        filter.failure = -seccomp_export_bpf(filter.context, *out);
    seccomp_release(filter.context);
    errno = filter.failure;
    return !filter.failure || fail_errno(error, "cannot make the seccomp filter");
}
