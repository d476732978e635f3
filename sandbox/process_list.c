#include "sandbox/process_list.h"

#include "base/units.h"
#include "sandbox/kernel.h"

#include <string.h>

static size_t kibibytes(const char *status, const char *key) {
    int64_t count = kernel_field(status, key);
    return count > 0 ? (size_t)count * KIB : 0;
}

static const char *read_status(ProcessList *list, const char *folder) {
    return kernel_read(&list->arena, list->proc, arena_format(&list->arena, "%s/status", folder));
}

// A process whose first thread has exited shows its memory only under the others.
static const char *find_living_thread(ProcessList *list, const char *pid) {
    Strings threads = {0};
    const char *folder = arena_format(&list->arena, "%s/task", pid);
    kernel_list_numbers(&threads, &list->arena, list->proc, folder);
    return threads.count ? threads.items[threads.count - 1] : pid;
}

static Process describe(ProcessList *list, const char *pid) {
    const char *status = read_status(list, pid);
    Process process = {.pid = kernel_column(pid, 0),
                       .parent = kernel_field(status, "PPid:"),
                       .threads = kernel_field(status, "Threads:"),
                       .folder = pid};
    if (process.threads > 1 && kernel_field(status, "VmSize:") < 0) {
        process.folder = find_living_thread(list, pid);
        status = read_status(list, process.folder);
    }
    process.private_bytes =
        kibibytes(status, "RssAnon:") + kibibytes(status, "VmSwap:") + kibibytes(status, "VmPTE:");
    process.shared_bytes = kibibytes(status, "RssShmem:");
    process.mapped_bytes = kibibytes(status, "VmSize:");
    process.blocked = strstr(status, "\nState:\tD") != NULL;
    return process;
}

// The host's /proc lists everyone, so the init's descendants are moved to the front and kept.
static void keep_descendants(ProcessList *list, int64_t init) {
    Process *all = list->processes.items;
    size_t kept = 0;
    for (size_t next = 0; next <= kept; next++) {
        int64_t parent = next ? all[next - 1].pid : init;
        for (size_t i = kept; i < list->processes.count; i++) {
            Process process = all[i];
            if (process.parent != parent)
                continue;
            all[i] = all[kept];
            all[kept++] = process;
        }
    }
    list->processes.count = kept;
}

ProcessList process_list_read(const Sandbox *box) {
    ProcessList list = {.proc = box->views[VIEW_PROC]};
    Strings pids = {0};
    kernel_list_numbers(&pids, &list.arena, list.proc, ".");
    VEC_EACH (pid, &pids) {
        if (string_equal(*pid, "1"))
            continue;
        Process process = describe(&list, *pid);
        if (process.threads > 0)
            *VEC_ADD(&list.arena, &list.processes) = process;
    }
    if (box->policy.unsandboxed)
        keep_descendants(&list, box->pid);
    VEC_EACH (process, &list.processes)
        list.tasks += process->threads;
    return list;
}

void process_list_dispose(ProcessList *list) {
    arena_dispose(&list->arena);
}
