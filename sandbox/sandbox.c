#include "sandbox/box.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/units.h"
#include "sandbox/filter.h"
#include "sandbox/hierarchy.h"
#include "sandbox/kernel.h"
#include "sandbox/own_user.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { EXIT_SECONDS = 10 };

// For the boxes that are isolated and not pinned, which are nearly all; else -1.
static int usual_filter = -1;

void sandbox_prepare(void) {
    SCOPED(error_dispose) Error ignored = {0};
    if (usual_filter < 0 && !filter_compile(&usual_filter, false, true, &ignored))
        fd_dispose(&usual_filter);
    if (!cgroup_is_declined())
        hierarchy_v2_step_down();
}

static SandboxPolicy limits_of(const SandboxPolicy *policy) {
    return (SandboxPolicy){
        .unsandboxed = policy->unsandboxed,
        .memory = policy->memory ? policy->memory : GIB,
        .disk = policy->disk ? policy->disk : 256 * MIB,
        .output = policy->output ? policy->output : 8 * MIB,
        .stack = policy->stack ? policy->stack : 8 * MIB,
        .shared_memory = policy->shared_memory ? policy->shared_memory : 256 * MIB,
        .processes = policy->processes > 0 ? policy->processes : 256,
    };
}

static bool check_policy(const SandboxPolicy *policy, Error *error) {
    VEC_EACH (loan, &policy->loans)
        if (!path_stays_inside(loan->name))
            return fail(error, "the loan \"%s\" must have a name within lent/", loan->name);
    VEC_EACH (core, &policy->cores)
        if (*core < 0 || *core >= CPU_SETSIZE)
            return fail(error, "there is no core %d", *core);
    return true;
}

static bool find_programs(Launch *launch, Arena *arena, Error *error) {
    launch->init = path_installed(arena, "libexec/pargrade/pargrade-init");
    if (!fs_is_file(launch->init))
        return fail(error, "%s is missing; install pargrade again", launch->init);
    launch->bubblewrap = launch_find_bubblewrap(arena);
    return launch->bubblewrap || launch->policy->unsandboxed ||
           fail(error, "bwrap is not in the PATH; install bubblewrap (apt install bubblewrap); "
                       "or, " WAY_OUT_UNSANDBOXED);
}

// RLIMIT_NPROC counts a box's own tasks only in a user namespace, and only since Linux 5.14.
// Elsewhere it counts all of the user's, so it must leave room for whatever else may run.
static uint64_t task_ceiling(Sandbox *box) {
    enum { ROOM_FOR_OTHERS = 2048 };
    uint64_t ceiling = (uint64_t)box->policy.processes + PROCESS_MARGIN;
    struct utsname host;
    if (!box->policy.unsandboxed && uname(&host) == 0 && strverscmp(host.release, "5.14") >= 0)
        return ceiling;
    const char *all = strchr(kernel_read(&box->arena, AT_FDCWD, "/proc/loadavg"), '/');
    return ceiling + ROOM_FOR_OTHERS + (uint64_t)(all ? kernel_column(all + 1, 0) : 0);
}

static bool set_up(Sandbox *box, const SandboxPolicy *policy, Error *error) {
    SCOPED(fd_dispose) int filter = -1;
    bool is_usual = usual_filter >= 0 && !policy->cores.count && !policy->unsandboxed;
    if (!is_usual && !filter_compile(&filter, policy->cores.count > 0, !policy->unsandboxed, error))
        return false;
    Message request = {.kind = MESSAGE_SET_UP,
                       .limits = {.stack = box->policy.stack, .tasks = task_ceiling(box)}};
    VEC_EACH (core, &policy->cores)
        CPU_SET(*core, &request.limits.cores);
    box->cores = request.limits.cores;
    if (!policy->cores.count)
        sched_getaffinity(0, sizeof box->cores, &box->cores);
    message_add_fd(&request, is_usual ? usual_filter : filter);
    SCOPED(message_dispose) Message answer = {0};
    if (!box_ask(&answer, box, &request, error))
        return false;
    box->filtered = answer.filtered;
    for (; answer.fd_count > 0; answer.fd_count--)
        box->views[answer.fd_count - 1] = answer.fds[answer.fd_count - 1];
    return true;
}

static bool open_areas(Sandbox *box, Error *error) {
    static const char *const names[] = {"work", "log", "probe"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if ((box->areas[i] = openat(box->views[VIEW_ROOT], names[i], O_RDONLY | O_CLOEXEC)) < 0)
            return fail_errno(error, "cannot open the sandbox's %s folder", names[i]);
    box->areas[AREA_TMP] = box->views[VIEW_TMP];
    box->areas[AREA_SHM] = box->views[VIEW_SHM];
    box->views[VIEW_TMP] = box->views[VIEW_SHM] = -1;
    return true;
}

static bool start(Sandbox *box, Launch *launch, Error *error) {
    int ends[2];
    box->complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (box->complaints < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot make a channel");
    box->channel = ends[0];
    box->areas_are_sized = !launch->unsized && !box->policy.unsandboxed;
    launch->channel = ends[1];
    launch->complaints = box->complaints;
    bool started = launch_start(&box->pid, launch, error);
    close(ends[1]);
    // The groups and the filter are made while bubblewrap works.
    cgroup_init(&box->cgroup, &box->arena, &box->policy);
    return started && set_up(box, launch->policy, error) && open_areas(box, error);
}

static void stop(Sandbox *box) {
    // Unlike close, this reaches the init even if a forked process holds a copy of our end.
    if (box->channel >= 0)
        shutdown(box->channel, SHUT_RDWR);
    int status;
    if (box->pid > 0 && !process_wait(&status, box->pid, clock_seconds() + EXIT_SECONDS))
        process_end(box->pid);
    box->pid = 0;
    fd_dispose(&box->channel);
    fd_dispose(&box->complaints);
    cgroup_dispose(&box->cgroup);
}

static bool fail_to_start(const Launch *launch, Error *error) {
    static const char *const signs[] = {"namespace",    "uid map",    "gid map",
                                        "setgroups",    "RTM_NEW",    "mount proc",
                                        "make / slave", "pivot_root", "mount tmpfs"};
    const char *text = error_text(error);
    if (strstr(text, "Unknown option --perms"))
        return fail(error,
                    "%s is too old; use pargrade's tarball, which brings its own, or put "
                    "bubblewrap 0.5 or later on the PATH; or, " WAY_OUT_UNSANDBOXED,
                    launch->bubblewrap);
    for (size_t i = 0; string_starts_with(text, "bwrap:") && i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i]))
            return fail(error,
                        "this machine does not let bubblewrap make a sandbox (%s). On Ubuntu "
                        "24.04, allow user namespaces with an AppArmor profile for %s or with "
                        "`sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in Docker, add "
                        "`--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
                        "--security-opt systempaths=unconfined`; elsewhere, check `sysctl "
                        "user.max_user_namespaces`; or, " WAY_OUT_UNSANDBOXED,
                        text, launch->bubblewrap);
    return fail_within(error, "cannot start the sandbox");
}

static bool make_bare_root(Sandbox *box, Launch *launch, Error *error) {
    if (!sandbox_changes_users())
        return launch_make_root(&box->root, &box->arena, launch->policy, error);
    bool made = own_user_make_root(launch, &box->arena, error);
    box->root = launch->root;
    box->user = launch->user;
    return made;
}

static bool open_box(Sandbox *box, const SandboxPolicy *policy, Error *error) {
    SandboxPolicy whole = box->policy;
    whole.shares_network = policy->shares_network;
    whole.mounts = policy->mounts;
    whole.masks = policy->masks;
    whole.devices = policy->devices;
    whole.loans = policy->loans;
    whole.cores = policy->cores;
    Launch launch = {.policy = &whole};
    if (!check_policy(policy, error) || !find_programs(&launch, &box->arena, error) ||
        (policy->unsandboxed && !make_bare_root(box, &launch, error)))
        return false;
    launch.root = box->root = policy->unsandboxed ? box->root : ISOLATED_ROOT;
    if (start(box, &launch, error))
        return true;
    if (!strstr(error_text(error), "Unknown option --size"))
        return fail_to_start(&launch, error);
    stop(box);
    launch.unsized = true;
    return start(box, &launch, error) || fail_to_start(&launch, error);
}

bool sandbox_new(Sandbox **out, const SandboxPolicy *policy, Error *error) {
    Sandbox *box = *out = xalloc(sizeof *box);
    box->policy = limits_of(policy);
    box->channel = box->complaints = -1;
    memset(box->views, -1, sizeof box->views);
    memset(box->areas, -1, sizeof box->areas);
    if (open_box(box, policy, error))
        return true;
    sandbox_dispose(out);
    return false;
}

void sandbox_dispose(Sandbox **sandbox) {
    Sandbox *box = *sandbox;
    if (!box)
        return;
    for (int i = 0; i < VIEW_COUNT; i++)
        fd_dispose(&box->views[i]);
    for (int i = 0; i < AREA_COUNT; i++)
        fd_dispose(&box->areas[i]);
    stop(box);
    if (box->user)
        own_user_end_processes(box->user);
    if (box->policy.unsandboxed && box->root)
        fs_remove_tree(box->root);
    arena_dispose(&box->arena);
    free(box);
    *sandbox = NULL;
}

const char *sandbox_root(const Sandbox *sandbox) {
    return sandbox->root;
}
