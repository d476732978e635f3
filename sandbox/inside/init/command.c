#include "init.h"

#include "sandbox/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FILE_LIMIT = 4096, EXIT_CANNOT_START = 127 };

typedef struct {
    const char *folder, *input;
    char **argv, **environment;
} Words;

static char *take_word(char **cursor) {
    char *word = *cursor;
    *cursor += strlen(word) + 1;
    return word;
}

static char **take_list(char **cursor, unsigned count) {
    char **list = calloc(count + 1, sizeof *list);
    for (unsigned i = 0; list && i < count; i++)
        list[i] = take_word(cursor);
    return list;
}

static bool read_words(Words *out, Message *report, const Message *request) {
    int fd = request->fds[START_WORDS];
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    char *cursor = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    if (cursor == MAP_FAILED)
        return refuse(report, "cannot read", "the command");
    out->folder = take_word(&cursor);
    out->input = take_word(&cursor);
    out->argv = take_list(&cursor, request->words.arguments);
    out->environment = take_list(&cursor, request->words.variables);
    return (out->argv && out->argv[0] && out->environment) ||
           refuse(report, "cannot read", "the command");
}

static bool connect_streams(Message *report, const char *input, const Message *request) {
    int fd = open(input[0] ? input : "/dev/null", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return refuse(report, "cannot read the input", input);
    errno = EINVAL;
    if (input[0] && !S_ISREG(status.st_mode))
        return refuse(report, "the input is not a regular file:", input);
    return (fcntl(fd, F_SETFL, 0) == 0 && dup2(fd, STDIN_FILENO) >= 0 &&
            dup2(request->fds[START_OUTPUT], STDOUT_FILENO) >= 0 &&
            dup2(request->fds[START_ERRORS], STDERR_FILENO) >= 0) ||
           refuse(report, "cannot connect", "the standard streams");
}

static bool enter_folder(Message *report, const Init *init, const char *folder) {
    int fd = tree_open(init->root, folder, S_IFDIR);
    return (fd >= 0 ? fchdir(fd) : chdir(folder)) == 0 || refuse(report, "cannot enter", folder);
}

// Sets both limits to `value`, or to the hard limit if that is lower.
static void limit_at_most(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_max < value)
        value = limit.rlim_max;
    setrlimit(resource, &(struct rlimit){value, value});
}

static bool take_limits(Message *report, const Init *init, const Message *request) {
    for (int i = START_GROUPS; i < request->fd_count; i++)
        if (write(request->fds[i], "0", 1) != 1)
            return refuse(report, "cannot join its cgroup;", "set PARGRADE_LIMITER=watchdog");
    limit_at_most(RLIMIT_CORE, 0);
    limit_at_most(RLIMIT_NPROC, init->tasks);
    limit_at_most(RLIMIT_NOFILE, OPEN_FILE_LIMIT);
    // What the user's shell happened to set is no part of a task.
    static const int lifted[] = {RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU, RLIMIT_FSIZE};
    for (size_t i = 0; i < sizeof lifted / sizeof *lifted; i++)
        limit_at_most(lifted[i], RLIM_INFINITY);
    return setrlimit(RLIMIT_STACK, &(struct rlimit){init->stack, init->stack}) == 0 ||
           refuse(report, "cannot set the stack size;", "raise `ulimit -Hs`");
}

// `report` is shared with the parent until the exec.
static _Noreturn void become_command(Message *report, const Init *init, const Message *request) {
    static Words words;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    if (read_words(&words, report, request) && connect_streams(report, words.input, request) &&
        enter_folder(report, init, words.folder) && take_limits(report, init, request)) {
        environ = words.environment;
        report->event.moment = moment_now();
        execvp(words.argv[0], words.argv);
        refuse(report, "cannot start", words.argv[0]);
    }
    _exit(EXIT_CANNOT_START);
}

// Returns when the child has called exec or has exited, either of which closes the pipe.
static pid_t fork_command(Message *report, const Init *init, const Message *request) {
    int gate[2];
    if (pipe2(gate, O_CLOEXEC) != 0) {
        refuse(report, "cannot make", "a pipe");
        return -1;
    }
    pid_t pid = fork();
    if (pid == 0)
        become_command(report, init, request);
    if (pid < 0)
        refuse(report, "cannot start", "a process");
    close(gate[1]);
    char nothing;
    if (TEMP_FAILURE_RETRY(read(gate[0], &nothing, 1)) < 0)
        refuse(report, "cannot wait for", "the start");
    close(gate[0]);
    return pid;
}

void command_start(Message *answer, Init *init, const Message *request) {
    Message *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (report == MAP_FAILED) {
        refuse(answer, "cannot start", "a process");
        return;
    }
    *report = *answer;
    report->event.moment = moment_now();
    pid_t pid = fork_command(report, init, request);
    *answer = *report;
    init->command = answer->failure ? 0 : pid;
    munmap(report, sizeof *report);
}
