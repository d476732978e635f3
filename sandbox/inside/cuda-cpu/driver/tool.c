#include "build.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127 };

typedef struct {
    const Strings *command;
    int messages;
} Tool;

Outcome report_unsupported(const char *feature) {
    fprintf(stderr, "pargrade-unsupported: %s\n", feature);
    return OUTCOME_UNSUPPORTED;
}

Outcome report_error(Error *error) {
    Outcome outcome = error->kind == ERROR_INPUT ? OUTCOME_REFUSED : OUTCOME_BROKEN;
    fprintf(stderr, "pargrade-cuda-cpu: %s\n", error_text(error));
    error_dispose(error);
    return outcome;
}

bool setting_is(const char *name, const char *value) {
    const char *found = getenv(name);
    return found && string_equal(found, value);
}

static int become_tool(void *context) {
    const Tool *tool = context;
    dup2(tool->messages, STDERR_FILENO);
    setenv("LC_ALL", "C", 1); // the messages are searched
    execvp(tool->command->items[0], (char *const *)tool->command->items);
    dprintf(STDERR_FILENO, "pargrade-cuda-cpu: cannot run %s: %s; install g++ 11 or later\n",
            tool->command->items[0], strerror(errno));
    return NOT_STARTED;
}

static bool run_for_messages(int *status, Buf *messages, const Strings *command, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot make a pipe");
    SCOPED(fd_dispose) int reading = ends[0];
    Tool tool = {command, ends[1]};
    pid_t child;
    bool started = process_fork(&child, become_tool, &tool, error);
    close(ends[1]);
    if (!started)
        return false;
    fd_read_up_to(messages, reading, 16 * MIB);
    fd_dispose(&reading); // a tool that has still more to say ends on SIGPIPE
    process_wait(status, child, INFINITY);
    return true;
}

static bool read_list(Buf *out, Build *build, const char *name, Error *error) {
    return fs_read(out, path_join(build->arena, build->sources, name), MIB, error);
}

Attempt tool_attempt(Build *build, const Strings *command) {
    SCOPED(buf_dispose) Buf messages = {0};
    SCOPED(buf_dispose) Buf names = {0};
    SCOPED(buf_dispose) Buf library = {0};
    Error error = {0};
    int status = 0;
    if (!run_for_messages(&status, &messages, command, &error) ||
        (status != 0 && !(read_list(&names, build, "unsupported-names.txt", &error) &&
                          read_list(&library, build, "library-names.txt", &error))))
        return (Attempt){.outcome = report_error(&error), .messages = bytes_of("")};
    Attempt attempt = {
        .messages = {arena_copy(build->arena, buf_text(&messages), messages.size), messages.size}};
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_STARTED) {
        attempt.outcome = OUTCOME_BROKEN;
    } else if (status != 0) {
        if (!unsupported_is_misspelt(build->arena, attempt.messages, buf_bytes(&library)))
            attempt.gaps =
                unsupported_in_messages(build->arena, attempt.messages, buf_bytes(&names));
        attempt.outcome = attempt.gaps.count ? OUTCOME_UNSUPPORTED : OUTCOME_REFUSED;
    }
    return attempt;
}

Outcome tool_conclude(const Attempt *attempt) {
    if (attempt->gaps.count)
        return report_unsupported(attempt->gaps.items[0].feature);
    fd_write_all(STDERR_FILENO, attempt->messages);
    return attempt->outcome;
}

Outcome tool_run(Build *build, const Strings *command) {
    Attempt attempt = tool_attempt(build, command);
    return tool_conclude(&attempt);
}
