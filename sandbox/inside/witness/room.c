// Room that is asked for at once is refused at once, and the folder never looks full.
#include "common/refusals.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>

static int noted(int failure, int fd, off_t length) {
    struct stat file, shared;
    if (failure != ENOSPC)
        return failure;
    bool is_shared =
        fstat(fd, &file) == 0 && stat("/dev/shm", &shared) == 0 && file.st_dev == shared.st_dev;
    refusal_report(is_shared ? "shared_memory" : "disk", (uint64_t)length);
    return failure;
}

int posix_fallocate(int fd, off_t offset, off_t len) {
    __typeof__(posix_fallocate) *real = dlsym(RTLD_NEXT, "posix_fallocate");
    return noted(real(fd, offset, len), fd, len);
}
