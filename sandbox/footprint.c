// The watchdog's sum of a box's memory. Pages of mapped host files are cache, and never count.
#include "sandbox/process_list.h"

#include "base/fs.h"
#include "base/units.h"
#include "sandbox/kernel.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Files from memfd_create that some process holds open, mapped or not.
typedef struct {
    VEC(ino_t) inodes;
    size_t bytes;
} MemoryFiles;

static bool holds(const MemoryFiles *files, ino_t inode) {
    VEC_EACH (known, &files->inodes)
        if (*known == inode)
            return true;
    return false;
}

static void find_memory_files(MemoryFiles *files, ProcessList *list, const Process *process) {
    Arena *arena = &list->arena;
    Strings fds = {0};
    kernel_list_numbers(&fds, arena, list->proc, arena_format(arena, "%s/fd", process->folder));
    VEC_EACH (fd, &fds) {
        const char *path = arena_format(arena, "%s/fd/%s", process->folder, *fd);
        char target[sizeof "/memfd:"] = {0};
        struct stat status;
        if (readlinkat(list->proc, path, target, sizeof target - 1) < 0 ||
            !string_equal(target, "/memfd:") || fstatat(list->proc, path, &status, 0) != 0 ||
            holds(files, status.st_ino))
            continue;
        *VEC_ADD(arena, &files->inodes) = status.st_ino;
        files->bytes += (size_t)status.st_blocks * 512;
    }
}

static size_t segment_bytes(int table) {
    enum { RESIDENT = 14, SWAPPED = 15 };
    SCOPED(buf_dispose) Buf text = {0};
    if (table < 0 || lseek(table, 0, SEEK_SET) != 0 || !fd_read_up_to(&text, table, 4 * MIB))
        return 0;
    int64_t bytes = 0;
    for (const char *line = buf_text(&text); (line = kernel_next_line(line));)
        bytes += kernel_column(line, RESIDENT) + kernel_column(line, SWAPPED);
    return (size_t)bytes;
}

// Whether a line of smaps starts a mapping of shared memory that is not counted as a file.
static bool is_uncounted_sharing(const char *line, const MemoryFiles *files, bool isolated) {
    enum { INODE = 4 };
    Bytes text = {line, strcspn(line, "\n")};
    if (!bytes_contain(text, "s 0"))
        return false;
    if (bytes_contain(text, " /memfd:"))
        return !holds(files, (ino_t)kernel_column(line, INODE));
    return bytes_contain(text, " /dev/zero") || bytes_contain(text, " [anon_shmem:") ||
           (!isolated && (bytes_contain(text, " /SYSV") || bytes_contain(text, " /dev/shm/")));
}

static size_t share_of_mappings(const char *smaps, const MemoryFiles *files, bool isolated) {
    size_t bytes = 0;
    bool counts = false;
    for (const char *line = smaps; line; line = kernel_next_line(line)) {
        bool is_field = line[0] >= 'A' && line[0] <= 'Z';
        if (!is_field)
            counts = is_uncounted_sharing(line, files, isolated);
        else if (counts && string_starts_with(line, "Pss:"))
            bytes += (size_t)kernel_column(line, 1) * KIB;
    }
    return bytes;
}

// Between vfork and exec, a child is its waiting parent's memory seen twice.
static bool borrows_memory(const ProcessList *list, const Process *process) {
    VEC_EACH (parent, &list->processes)
        if (parent->pid == process->parent)
            return parent->blocked && parent->mapped_bytes == process->mapped_bytes &&
                   parent->private_bytes == process->private_bytes;
    return false;
}

static size_t share_of(int proc, const Process *process, const MemoryFiles *files, bool isolated) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *folder = process->folder;
    const char *sums = kernel_read(&arena, proc, arena_format(&arena, "%s/smaps_rollup", folder));
    int64_t anonymous = kernel_field(sums, "Pss_Anon:");
    if (anonymous < 0) {
        // Linux before 5.3, a process that hides its maps, or one that has just gone.
        int64_t own =
            kernel_read_field(proc, arena_format(&arena, "%s/status", folder), "RssAnon:");
        return own < 0 ? 0 : process->private_bytes + process->shared_bytes;
    }
    size_t bytes = (size_t)(anonymous + kernel_field(sums, "SwapPss:")) * KIB;
    if (!process->shared_bytes)
        return bytes;
    const char *smaps = kernel_read(&arena, proc, arena_format(&arena, "%s/smaps", folder));
    return bytes + share_of_mappings(smaps, files, isolated);
}

size_t process_list_memory(ProcessList *list, const Sandbox *box, size_t file_bytes, size_t limit) {
    size_t fixed = file_bytes + segment_bytes(box->views[VIEW_SEGMENTS]), own = 0, shared = 0;
    VEC_EACH (process, &list->processes) {
        own += process->private_bytes;
        shared += process->shared_bytes;
    }
    // Open descriptors matter only if all the machine's shared memory would be enough.
    MemoryFiles files = {0};
    int64_t everyones = kernel_read_field(AT_FDCWD, "/proc/meminfo", "Shmem:");
    if (everyones < 0 || fixed + own + (size_t)everyones * KIB > limit)
        VEC_EACH (process, &list->processes)
            find_memory_files(&files, list, process);
    size_t bytes = fixed + files.bytes;
    if (bytes + own + shared <= limit)
        return bytes + own;
    VEC_EACH (process, &list->processes)
        if (!borrows_memory(list, process))
            bytes += share_of(list->proc, process, &files, !box->policy.unsandboxed);
    return bytes;
}
