// Fits Open MPI's use of other ranks' memory, and of shared memory, to the box.
#include "mpi/state.h"

#include "common/refusals.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

// From 2 on, Yama lets no process of ours reach another, whatever that one permits.
static bool yama_forbids_copies(void) {
    char scope = '0';
    int fd = open("/proc/sys/kernel/yama/ptrace_scope", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool forbids = read(fd, &scope, 1) == 1 && scope >= '2';
    close(fd);
    return forbids;
}

// Open MPI takes direct copies for granted. They are refused without isolation, and on some hosts.
__attribute__((constructor)) static void choose_copies(void) {
    char from = 0, to;
    if (process_vm_readv(getpid(), &(struct iovec){&to, 1}, 1, &(struct iovec){&from, 1}, 1, 0) ==
            1 &&
        !yama_forbids_copies())
        return;
    if (OMPI_MAJOR_VERSION == 4)
        setenv("OMPI_MCA_btl_vader_single_copy_mechanism", "emulated", false);
    else
        setenv("OMPI_MCA_smsc", "^cma", false);
}

// Open MPI makes each shared segment here. It wants 5% to spare, and reports a lack of room to
// the program as an invalid window or an internal error.
int opal_shmem_segment_create(void *segment, const char *file, size_t size);
int opal_shmem_segment_create(void *segment, const char *file, size_t size) {
    __typeof__(opal_shmem_segment_create) *create = dlsym(RTLD_NEXT, "opal_shmem_segment_create");
    int failure = create(segment, file, size);
    struct statvfs room;
    if (failure && statvfs("/dev/shm", &room) == 0 &&
        size + size / 20 > room.f_bavail * room.f_frsize)
        refusal_report("shared_memory", size);
    return failure;
}
