// Apart from process.c, which also goes into a program that may need only libc.
#include "base/process.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *const *argv, *const *environment;
    int output, complaints;
} Tool;

static int run_tool(void *context) {
    const Tool *tool = context;
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(tool->output, STDOUT_FILENO);
    dup2(tool->complaints, STDERR_FILENO);
    execvpe(tool->argv[0], (char *const *)tool->argv,
            tool->environment ? (char *const *)tool->environment : environ);
    perror("cannot be started");
    return PROCESS_CANNOT_RUN;
}

static void read_back(Buf *out, int fd) {
    if (lseek(fd, 0, SEEK_SET) == 0)
        fd_read_up_to(out, fd, 64 * MIB);
}

bool process_capture(Buf *out, const char *const *argv, const char *const *environment,
                     double timeout, Error *error) {
    SCOPED(fd_dispose) int output = memfd_create("output", MFD_CLOEXEC);
    SCOPED(fd_dispose) int complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (output < 0 || complaints < 0)
        return fail_errno(error, "cannot run %s", argv[0]);
    pid_t pid;
    int status;
    if (!process_fork(&pid, run_tool, &(Tool){argv, environment, output, complaints}, error))
        return false;
    if (!process_wait(&status, pid, clock_seconds() + timeout)) {
        process_end(pid);
        return fail(error, "%s gave no answer within %g s", argv[0], timeout);
    }
    read_back(out, output);
    if (status == 0)
        return true;
    SCOPED(buf_dispose) Buf raw = {0};
    SCOPED(buf_dispose) Buf shown = {0};
    read_back(&raw, complaints);
    text_escape(&shown, bytes_trim(buf_bytes(&raw)), KIB);
    return fail(error, "%s failed%s%s", argv[0], shown.size ? ": " : "", buf_text(&shown));
}
