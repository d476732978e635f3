#include "sandbox/launch.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/units.h"
#include "sandbox/channel.h"
#include "sandbox/kernel.h"
#include "sandbox/own_user.h"
#include "sandbox/view.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define ISOLATED_INIT "/pargrade-init"
enum { STUDENT = 1000 };

size_t area_limit(const SandboxPolicy *policy, Area area) {
    switch (area) {
    case AREA_WORK:
        return policy->disk;
    case AREA_LOG: // every file takes whole pages
        return policy->output + 4 * MIB;
    case AREA_TMP: // mpirun hangs with less than 16 MiB
        return policy->disk > 32 * MIB ? policy->disk : 32 * MIB;
    default:
        return policy->shared_memory;
    }
}

static void add_areas(HostView *view, const Launch *launch) {
    static const char *const places[AREA_COUNT] = {ISOLATED_ROOT "/work", ISOLATED_ROOT "/log",
                                                   ISOLATED_ROOT "/probe", "/tmp", "/dev/shm"};
    for (Area area = 0; area < AREA_COUNT; area++) {
        const char *size = arena_format(view->arena, "%zu", area_limit(launch->policy, area) + MIB);
        if (!launch->unsized)
            VIEW_ADD(view, "--size", size);
        VIEW_ADD(view, "--tmpfs", places[area]);
    }
}

static bool add_identity(HostView *view, const SandboxPolicy *policy, Error *error) {
    Arena *arena = view->arena;
    const char *user = arena_format(arena, "%u", policy->shares_network ? geteuid() : STUDENT);
    const char *group = arena_format(arena, "%u", policy->shares_network ? getegid() : STUDENT);
    VIEW_ADD(view, "--uid", user, "--gid", group, "--hostname", "box");
    return view_add_text(view,
                         arena_format(arena, "student:x:%s:%s::" ISOLATED_ROOT "/work:/bin/sh\n",
                                      user, group),
                         "/etc/passwd", error) &&
           view_add_text(view, arena_format(arena, "student:x:%s:\n", group), "/etc/group",
                         error) &&
           view_add_text(view, "127.0.0.1 localhost box\n", "/etc/hosts", error) &&
           view_add_text(view, "passwd: files\ngroup: files\nhosts: files\n", "/etc/nsswitch.conf",
                         error);
}

static bool add_loans(HostView *view, const Launch *launch, Error *error) {
    VIEW_ADD(view, "--dir", ISOLATED_ROOT "/lent");
    VEC_EACH (loan, &launch->policy->loans)
        if (!view_add_loan(view, loan->path,
                           path_join(view->arena, ISOLATED_ROOT "/lent", loan->name), error))
            return false;
    return view_add_loan(view, launch->init, ISOLATED_INIT, error);
}

const char *launch_find_bubblewrap(Arena *arena) {
    const char *own = path_installed(arena, "lib/pargrade/bwrap");
    return fs_is_file(own) ? own : path_find_program(arena, "bwrap", NULL);
}

// Root starts it as nobody, who must reach it and the libraries beside it.
static const char *reach_program(Reach *reach, const char *path) {
    const char *folder = reach_path(reach, path_folder(reach->arena, path));
    return folder ? path_join(reach->arena, folder, path_name(path)) : path;
}

static bool plan_isolation(HostView *view, const Launch *launch, Error *error) {
    VIEW_ADD(view, reach_program(&view->reach, launch->bubblewrap), "--unshare-all",
             "--unshare-user", "--die-with-parent", "--new-session", "--as-pid-1", "--proc",
             "/proc", "--dev", "/dev", "--dir", "/etc");
    if (launch->policy->shares_network)
        VIEW_ADD(view, "--share-net", "--cap-drop", "ALL");
    add_areas(view, launch);
    VEC_EACH (device, &launch->policy->devices)
        VIEW_ADD(view, "--dev-bind", *device, *device);
    if (!add_identity(view, launch->policy, error) ||
        !view_add_mounts(view, launch->policy, error) || !add_loans(view, launch, error))
        return false;
    VIEW_ADD(view, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", ISOLATED_INIT,
             ISOLATED_ROOT);
    return reach_drop_root(&view->reach, error);
}

// Leaves the standard streams and the channel, and nothing else of the grader's.
static bool arrange_descriptors(Arena *arena, const Launch *launch) {
    int channel = fcntl(launch->channel, F_DUPFD, CHANNEL_FD + 1);
    int complaints = fcntl(launch->complaints, F_DUPFD, CHANNEL_FD + 1);
    int null = fcntl(open("/dev/null", O_RDWR), F_DUPFD, CHANNEL_FD + 1);
    if (dup2(complaints, STDERR_FILENO) < 0 || dup2(channel, CHANNEL_FD) < 0 ||
        dup2(null, STDIN_FILENO) < 0 || dup2(null, STDOUT_FILENO) < 0)
        return false;
    Strings open_ones = {0};
    kernel_list_numbers(&open_ones, arena, AT_FDCWD, "/proc/self/fd");
    VEC_EACH (name, &open_ones)
        if (kernel_column(*name, 0) > CHANNEL_FD)
            close((int)kernel_column(*name, 0));
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    return open_ones.count > 0;
}

static bool become_box(Arena *arena, const Launch *launch, Error *error) {
    HostView view = {.arena = arena, .reach.arena = arena};
    if (!arrange_descriptors(arena, launch))
        return fail_errno(error, "cannot set up descriptors");
    if (launch->policy->unsandboxed) {
        // A bare init cleans up by itself when the channel closes, so it must get that far.
        prctl(PR_SET_PDEATHSIG, 0);
        if (launch->user && !own_user_become(launch->user, error))
            return false;
        strings_add_each(arena, &view.argv, launch->init, launch->root, (char *)NULL);
    } else if (!plan_isolation(&view, launch, error)) {
        return false;
    }
    execve(view.argv.items[0], (char *const *)view.argv.items, (char *const[]){NULL});
    return fail_errno(error, "cannot run %s", view.argv.items[0]);
}

typedef struct {
    const Launch *launch;
    Arena *arena;
    Error *error;
} Launcher;

static int run_launcher(void *context) {
    const Launcher *launcher = context;
    become_box(launcher->arena, launcher->launch, launcher->error);
    dprintf(STDERR_FILENO, "%s\n", error_text(launcher->error));
    return 1;
}

bool launch_start(pid_t *out, const Launch *launch, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error complaint = {0};
    return process_spawn(out, run_launcher, &(Launcher){launch, &arena, &complaint}, error);
}

static bool link_loan(Arena *arena, const char *root, const SandboxLoan *loan, Error *error) {
    const char *source = path_resolve(arena, loan->path);
    if (!source)
        return fail_errno(error, "cannot lend %s", loan->path);
    const char *place = arena_format(arena, "%s/lent/%s", root, loan->name);
    return fs_make_folders(path_folder(arena, place), 0700, error) &&
           (symlink(source, place) == 0 || fail_errno(error, "cannot lend %s", loan->path));
}

bool launch_make_root(const char **out, Arena *arena, const SandboxPolicy *policy, Error *error) {
    static const char *const folders[] = {"work", "log", "probe", "tmp", "lent"};
    char *made;
    if (!fs_make_temporary(&made, arena, NULL, "pargrade-box-", error))
        return false;
    const char *resolved = path_resolve(arena, made);
    *out = resolved ? resolved : made;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (!fs_make_folders(path_join(arena, *out, folders[i]), 0700, error))
            return false;
    VEC_EACH (loan, &policy->loans)
        if (!link_loan(arena, *out, loan, error))
            return false;
    return true;
}
