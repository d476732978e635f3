// Stands between the launcher and one rank, to keep that rank's output and ending apart.
//
//     pargrade-rank ROOT RANKS RANK_VARIABLE [NAME=value...] --run PROGRAM [ARGUMENT...]
//
// {rank} in a value is filled in. An empty RANK_VARIABLE means that there is no launcher.
// ROOT/probe/arguments holds further arguments, each ended by a NUL.
// It writes ROOT/log/rank-N.out and .err, and ROOT/probe/rank-N.end when the rank has ended.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_OUR_FAULT = 125, MAX_WORDS = 65536 };

typedef struct {
    const char *root;
    long number, count;
} Rank;

typedef struct {
    char text[PATH_MAX];
} Path;

__attribute__((noreturn)) static void give_up(const char *what) {
    fprintf(stderr, "pargrade-rank: %s: %s\n", what, strerror(errno));
    _exit(EXIT_OUR_FAULT);
}

static Path path_of(const Rank *rank, const char *folder, const char *extension) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s/rank-%ld.%s", rank->root, folder, rank->number,
             extension);
    return path;
}

static int create(const Rank *rank, const char *folder, const char *extension) {
    Path path = path_of(rank, folder, extension);
    int fd = open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0644);
    if (fd < 0)
        give_up(path.text);
    return fd;
}

static void set_variable(const Rank *rank, char *setting) {
    static const char placeholder[] = "{rank}";
    const char *at = strstr(setting, placeholder);
    if (at && asprintf(&setting, "%.*s%ld%s", (int)(at - setting), setting, rank->number,
                       at + strlen(placeholder)) < 0)
        give_up("asprintf");
    putenv(setting);
}

static int open_input(const Rank *rank) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/lent/input", rank->root);
    int fd = rank->number == 0 ? open(path.text, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0 && rank->number == 0 && errno != ENOENT)
        give_up(path.text);
    return fd >= 0 ? fd : open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static char **with_arguments(const Rank *rank, char **command) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/probe/arguments", rank->root);
    FILE *file = fopen(path.text, "re");
    char **words = calloc(MAX_WORDS + 1, sizeof *words);
    if (!file || !words)
        give_up(path.text);
    size_t count = 0;
    for (; count < MAX_WORDS && command[count]; count++)
        words[count] = command[count];
    for (size_t room = 0; count < MAX_WORDS && getdelim(&words[count], &room, '\0', file) > 0;
         room = 0)
        count++;
    words[count] = NULL;
    fclose(file);
    return words;
}

static pid_t start(const Rank *rank, char **words) {
    const int streams[] = {open_input(rank), create(rank, "log", "out"),
                           create(rank, "log", "err")};
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        give_up("pipe");
    pid_t child = fork();
    if (child < 0)
        give_up("fork");
    if (child == 0) {
        for (; strcmp(*words, "--run") != 0; words++)
            set_variable(rank, *words);
        for (int fd = 0; fd < 3; fd++)
            dup2(streams[fd], fd);
        execvp(words[1], with_arguments(rank, words + 1));
        int cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0 ? EXIT_OUR_FAULT : EXIT_FAILURE);
    }
    close(report[1]);
    int cause;
    if (read(report[0], &cause, sizeof cause) == sizeof cause) {
        errno = cause;
        give_up("cannot start the program");
    }
    return child;
}

static void record_ending(const Rank *rank, int fd, int status) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    dprintf(fd, "{\"%s\":%d,\"time\":%lld.%09ld}\n", WIFSIGNALED(status) ? "signal" : "status",
            WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), (long long)now.tv_sec,
            now.tv_nsec);
    if (rename(path_of(rank, "probe", "started").text, path_of(rank, "probe", "end").text) != 0)
        give_up("cannot record the ending");
}

static bool all_have_ended(const Rank *rank) {
    for (Rank other = {rank->root, 0, rank->count}; other.number < rank->count; other.number++)
        if (access(path_of(&other, "probe", "end").text, F_OK) != 0)
            return false;
    return true;
}

int main(int argc, char **argv) {
    if (argc < 6) {
        fputs("pargrade-rank is started by pargrade\n", stderr);
        return EXIT_OUR_FAULT;
    }
    const char *number = argv[3][0] ? getenv(argv[3]) : "0";
    if (!number)
        give_up("the launcher did not say which rank this is");
    Rank rank = {argv[1], strtol(number, NULL, 10), strtol(argv[2], NULL, 10)};
    pid_t launcher = getppid();

    // The record's page is written now, so that a full disk cannot lose the ending.
    int record = create(&rank, "probe", "started");
    dprintf(record, " ");
    pid_t child = start(&rank, argv + 4);
    // Unlike a file, the program cannot take this back.
    dprintf(STDOUT_FILENO, "pargrade-rank %ld started\n", rank.number);
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            give_up("waitpid");
    record_ending(&rank, record, status);
    if (!argv[3][0])
        return EXIT_SUCCESS;

    // If this process left, the launcher would cut the other ranks short at a random point. So
    // the grader decides when a run is over, and the last rank spares it the launcher's teardown.
    // mpirun catches nearly every classic signal, and SIGKILL is what a lack of memory sends.
    if (all_have_ended(&rank))
        kill(launcher, SIGRTMAX);
    for (;;)
        pause();
}
