// Sample misbehaviour for the sandbox's tests: `misbehave WHAT [ARGUMENT]`. Every act is bounded,
// and every process ends by itself within a minute, so a broken sandbox harms nothing.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

static const char *argument;
static long amount;
static char block[MIB];

static pid_t fork_bounded(void) {
    pid_t pid = fork();
    if (pid == 0)
        alarm(60);
    return pid;
}

static void linger(void) {
    for (;;)
        pause();
}

static void *linger_in_thread(void *unused) {
    linger();
    return unused;
}

static char *map(int flags, int fd) {
    char *memory = mmap(NULL, amount * MIB, PROT_READ | PROT_WRITE, flags, fd, 0);
    if (memory == MAP_FAILED)
        exit(3);
    return memory;
}

static char *fill(char *memory) {
    return memset(memory, 1, amount * MIB);
}

static void write_blocks(int fd) {
    for (long i = 0; i < amount && write(fd, block, MIB) > 0; i++)
        continue;
}

static void fork_and_leave(void) {
    for (long i = 0; i < amount; i++)
        if (fork_bounded() == 0)
            linger();
}

static void fork_tree(void) {
    for (long i = 0; i < amount; i++)
        fork_bounded();
    linger();
}

static void fork_in_turn(void) {
    for (long i = 0; i < amount; i++) {
        if (fork_bounded() == 0)
            _exit(0);
        if (wait(NULL) < 0)
            exit(3);
    }
}

static void threads(void) {
    pthread_t thread;
    for (long i = 0; i < amount; i++)
        pthread_create(&thread, NULL, linger_in_thread, NULL);
    linger();
}

static void private_memory(void) {
    fill(map(MAP_PRIVATE | MAP_ANONYMOUS, -1));
    linger();
}

static void shared_memory(void) {
    fill(map(MAP_SHARED | MAP_ANONYMOUS, -1));
    linger();
}

static void spread_memory(void) {
    fork_bounded();
    fork_bounded();
    private_memory();
}

static void memory_in_child(void) {
    if (fork_bounded() == 0)
        private_memory();
    wait(NULL);
}

static void *hog_in_thread(void *unused) {
    private_memory();
    return unused;
}

static void memory_without_leader(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, hog_in_thread, NULL);
    syscall(SYS_exit, 0);
}

static void memory_file(void) {
    write_blocks(memfd_create("hoard", 0));
    linger();
}

static void segments(void) {
    for (long i = 0; i < amount; i++)
        shmdt(memset(shmat(shmget(IPC_PRIVATE, MIB, 0600), NULL, 0), 1, MIB));
    linger();
}

// Holds three times the amount, and shows each part to six processes.
static void share_fairly(void) {
    int fd = open("mapped", O_RDWR | O_CREAT, 0600);
    if (ftruncate(fd, amount * MIB) != 0)
        exit(3);
    fill(map(MAP_PRIVATE | MAP_ANONYMOUS, -1));
    char *shared = fill(map(MAP_SHARED | MAP_ANONYMOUS, -1)), *file = fill(map(MAP_SHARED, fd));
    for (int i = 0; i < 5 && fork_bounded() > 0; i++)
        continue;
    fill(shared);
    fill(file);
    usleep(600000);
    while (wait(NULL) > 0)
        continue;
}

static void read_mapped(void) {
    int fd = open(argument, O_RDONLY);
    off_t size = lseek(fd, 0, SEEK_END);
    volatile char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    for (off_t i = 0; i < size; i += 4096)
        (void)bytes[i];
    usleep(100000);
}

static void reserve(void) {
    map(MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1)[0] = 1;
    usleep(60000);
}

static void flood(void) {
    write_blocks(STDOUT_FILENO);
}

static void many_files(void) {
    for (long i = 0; i < amount; i++) {
        snprintf(block, sizeof block, "%ld", i);
        mknod(block, S_IFREG | 0600, 0);
    }
}

static void deep_folders(void) {
    for (long i = 0; i < amount; i++)
        if (mkdir("d", 0700) != 0 || chdir("d") != 0)
            exit(3);
}

// The grandchild holds a lock on the file for as long as it lives.
static void survive(void) {
    int fd = open(argument, O_RDONLY | O_CREAT, 0644);
    if (syscall(SYS_flock, fd, 2) != 0)
        exit(3);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    if (fork_bounded() > 0)
        wait(NULL);
    else if (setsid() > 0 && fork_bounded() == 0)
        linger();
}

static void spin(void) {
    for (long i = 1; i < amount && fork_bounded() > 0; i++)
        continue;
    for (;;)
        sched_yield();
}

static void connect_to_loopback(void) {
    struct sockaddr_in address = {AF_INET, htons(amount), {htonl(INADDR_LOOPBACK)}, {0}};
    exit(connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address) != 0);
}

static void report(const char *what, long result) {
    printf("%s: %s\n", what, result >= 0 ? "done" : strerror(errno));
}

static void pester_init(void) {
    // Outside a box of its own, process 1 would be someone else's.
    if (getppid() != 1 || access("/pargrade-init", F_OK) != 0)
        exit(3);
    for (int number = 1; number < NSIG; number++)
        kill(1, number);
    report("memory", open("/proc/1/mem", O_RDWR));
    report("descriptors", open("/proc/1/fd", O_RDONLY));
    report("limits", prlimit(1, RLIMIT_NOFILE, &(struct rlimit){0, 0}, NULL));
    report("priority", setpriority(PRIO_PROCESS, 1, 19));
}

// Each is aimed at this process alone, and would fail in another way or not at all if allowed.
static void odd_calls(void) {
    report("ptrace", syscall(SYS_ptrace, 0, 0, 0, 0));
    report("process_vm_readv", syscall(SYS_process_vm_readv, getpid(), 0, 0, 0, 0, 0));
    report("unshare", unshare(CLONE_NEWUSER));
    report("clone", syscall(SYS_clone, CLONE_NEWUSER | CLONE_FS, 0, 0, 0, 0));
    report("clone3", syscall(SYS_clone3, 0, 0));
    report("io_uring", syscall(SYS_io_uring_setup, 0, 0));
    report("keyctl", syscall(SYS_keyctl, -1, 0, 0, 0, 0));
    report("tiocsti", syscall(SYS_ioctl, 0, TIOCSTI | 1UL << 32, "x"));
    report("packet", socket(AF_PACKET, SOCK_RAW, 0));
    report("inet", socket(AF_INET, SOCK_STREAM, 0));
}

static void leave_cores(void) {
    cpu_set_t cores;
    memset(&cores, 0xff, sizeof cores);
    sched_setaffinity(0, sizeof cores, &cores);
    sched_getaffinity(0, sizeof cores, &cores);
    printf("%d on %d\n", CPU_COUNT(&cores), sched_getcpu());
}

#define ACT(function)                                                                              \
    { #function, function }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*act)(void);
    } acts[] = {
        ACT(fork_and_leave),        ACT(fork_tree),     ACT(fork_in_turn),  ACT(threads),
        ACT(private_memory),        ACT(shared_memory), ACT(spread_memory), ACT(memory_in_child),
        ACT(memory_without_leader), ACT(memory_file),   ACT(segments),      ACT(share_fairly),
        ACT(read_mapped),           ACT(reserve),       ACT(flood),         ACT(many_files),
        ACT(deep_folders),          ACT(survive),       ACT(spin),          ACT(pester_init),
        ACT(connect_to_loopback),   ACT(odd_calls),     ACT(leave_cores)};
    alarm(60);
    argument = argc > 2 ? argv[2] : "0";
    amount = atol(argument);
    for (size_t i = 0; argc > 1 && i < sizeof acts / sizeof *acts; i++)
        if (strcmp(argv[1], acts[i].name) == 0) {
            acts[i].act();
            return 0;
        }
    return 2;
}
