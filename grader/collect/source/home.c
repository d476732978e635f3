#include "source/home.h"

#include "base/fs.h"

#include <fcntl.h>
#include <unistd.h>

static int descriptor = -1;
static const char *original;

const char *home_of_user(void) {
    const char *home = descriptor < 0 ? getenv("HOME") : original;
    return home && home[0] ? home : NULL;
}

bool home_take_over(Error *error) {
    if (descriptor >= 0)
        return true;
    original = home_of_user() ? xstrdup(home_of_user()) : NULL;
    descriptor = open("/dev/null", O_PATH | O_CLOEXEC);
    SCOPED(string_dispose) char *name = xformat("/proc/self/fd/%d", descriptor);
    return (descriptor >= 0 && setenv("HOME", name, true) == 0) ||
           fail_errno(error, "cannot set HOME");
}

bool home_move(const char *folder, Error *error) {
    SCOPED(fd_dispose) int opened = open(folder, O_PATH | O_CLOEXEC);
    return (opened >= 0 && dup3(opened, descriptor, O_CLOEXEC) >= 0) ||
           fail_errno(error, "cannot open %s", folder);
}
