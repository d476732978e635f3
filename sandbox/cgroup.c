#include "sandbox/cgroup.h"

#include "base/units.h"
#include "sandbox/hierarchy.h"
#include "sandbox/kernel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool cgroup_is_declined(void) {
    const char *choice = getenv("PARGRADE_LIMITER");
    return choice && string_equal(choice, "watchdog");
}

// Returns the group's folder, or -1.
static int make_group(CgroupFolder *out, Arena *arena, const char *home, const char *entrance) {
    out->path = hierarchy_make_group(arena, home);
    if (!out->path)
        return -1;
    out->folder = open(out->path, O_PATH | O_CLOEXEC);
    out->entrance = openat(out->folder, entrance, O_WRONLY | O_CLOEXEC);
    return out->entrance < 0 ? -1 : out->folder;
}

static bool make_v2(Cgroup *out, Arena *arena, const Hierarchies *all, const char *bytes) {
    out->limiter = LIMITER_CGROUP_V2;
    out->memory = out->pids = make_group(&out->groups[GROUP_MEMORY], arena,
                                         hierarchy_v2_home(arena, all), "cgroup.procs");
    bool has_no_swap = kernel_write(out->memory, "memory.swap.max", "0") ||
                       kernel_read_field(AT_FDCWD, "/proc/meminfo", "SwapTotal:") == 0;
    return has_no_swap && kernel_write(out->memory, "memory.max", bytes);
}

static bool make_v1(Cgroup *out, Arena *arena, const Hierarchies *all, const char *bytes) {
    static const char *const controllers[GROUP_COUNT] = {"memory", "pids", "cpu"};
    const char *homes[GROUP_COUNT];
    int folders[GROUP_COUNT] = {0};
    for (int i = 0; i < GROUP_COUNT; i++) {
        homes[i] = hierarchy_own_group(arena, all, controllers[i]);
        int twin = 0;
        while (twin < i && !(homes[i] && homes[twin] && string_equal(homes[i], homes[twin])))
            twin++;
        // Joining by "tasks" skips a machine-wide lock that costs "cgroup.procs" milliseconds.
        folders[i] =
            twin < i ? folders[twin] : make_group(&out->groups[i], arena, homes[i], "tasks");
    }
    out->limiter = LIMITER_CGROUP_V1;
    out->memory = folders[GROUP_MEMORY];
    out->pids = folders[GROUP_PIDS];
    return kernel_write(out->memory, "memory.limit_in_bytes", bytes) &&
           kernel_write(out->memory, "memory.oom_control", "0") &&
           (kernel_write(out->memory, "memory.memsw.limit_in_bytes", bytes) ||
            kernel_write(out->memory, "memory.swappiness", "0"));
}

void cgroup_init(Cgroup *out, Arena *arena, const SandboxPolicy *policy) {
    if (cgroup_is_declined())
        return;
    Hierarchies all = hierarchies_read(arena);
    const char *bytes = arena_format(arena, "%zu", policy->memory);
    bool made = hierarchy_own_group(arena, &all, "memory") ? make_v1(out, arena, &all, bytes)
                                                           : make_v2(out, arena, &all, bytes);
    out->memory_limit = policy->memory;
    out->process_limit = policy->processes;
    if (!made || !kernel_write(out->pids, "pids.max", arena_format(arena, "%d", policy->processes)))
        cgroup_dispose(out);
}

void cgroup_dispose(Cgroup *cgroup) {
    for (CgroupFolder *group = cgroup->groups; group < cgroup->groups + GROUP_COUNT; group++) {
        if (!group->path)
            continue;
        fd_dispose(&group->entrance);
        fd_dispose(&group->folder);
        rmdir(group->path);
    }
    *cgroup = (Cgroup){0};
}

void cgroup_add_entrances(Message *request, const Cgroup *cgroup) {
    for (int i = 0; i < GROUP_COUNT; i++)
        if (cgroup->groups[i].path)
            message_add_fd(request, cgroup->groups[i].entrance);
}

CgroupEvents cgroup_begin(const Cgroup *cgroup) {
    if (cgroup->limiter == LIMITER_CGROUP_V1) {
        kernel_write(cgroup->memory, "memory.max_usage_in_bytes", "0");
        kernel_write(cgroup->memory, "memory.memsw.max_usage_in_bytes", "0");
    }
    return cgroup_events(cgroup);
}

CgroupEvents cgroup_events(const Cgroup *cgroup) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *file =
        cgroup->limiter == LIMITER_CGROUP_V1 ? "memory.oom_control" : "memory.events";
    const char *memory = kernel_read(&arena, cgroup->memory, file);
    return (CgroupEvents){kernel_field(memory, "oom_kill "), kernel_field(memory, "oom "),
                          kernel_read_field(cgroup->pids, "pids.events", "max ")};
}

bool cgroup_memory_was_full(const Cgroup *cgroup, const CgroupEvents *before) {
    if (cgroup->limiter == LIMITER_CGROUP_V2)
        return cgroup_events(cgroup).own_ooms > before->own_ooms;
    int64_t peak = kernel_read_field(cgroup->memory, "memory.memsw.max_usage_in_bytes", "");
    if (peak < 0)
        peak = kernel_read_field(cgroup->memory, "memory.max_usage_in_bytes", "");
    // The charge that failed may have been for a few pages at once.
    return peak >= 0 && (size_t)peak + MIB >= cgroup->memory_limit;
}

bool cgroup_processes_were_full(const Cgroup *cgroup) {
    int64_t peak = kernel_read_field(cgroup->pids, "pids.peak", "");
    // Linux before 6.1 keeps no peak, and so cannot tell.
    return peak < 0 || peak >= cgroup->process_limit;
}

size_t cgroup_memory_in_use(const Cgroup *cgroup) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *text = kernel_read(&arena, cgroup->memory, "memory.stat");
    int64_t bytes = kernel_field(text, cgroup->limiter == LIMITER_CGROUP_V1 ? "rss " : "anon ") +
                    kernel_field(text, "shmem ");
    return bytes > 0 ? (size_t)bytes : 0;
}
