#include "app/serve/wake.h"

#include "base/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/inotify.h>
#include <unistd.h>

void wake_supervisor(void) {
    kill(getppid(), SIGCHLD);
}

int wake_on_writes(const char *path) {
    int fd = inotify_init1(IN_CLOEXEC);
    if (inotify_add_watch(fd, path, IN_MODIFY) < 0 || fcntl(fd, F_SETSIG, SIGCHLD) != 0 ||
        fcntl(fd, F_SETOWN, getpid()) != 0 || fcntl(fd, F_SETFL, O_ASYNC | O_NONBLOCK) != 0)
        fd_dispose(&fd);
    return fd;
}

void wake_again(int descriptor) {
    struct inotify_event event;
    while (read(descriptor, &event, sizeof event) > 0)
        continue;
}
