// Finds the line on which a program uses a buffer that MPI is still using.
//
// The rank itself is left alone. After a call, a copy of it runs ahead while the rank waits. In the
// copy the buffers' pages are protected, and an access to any other part of those pages is let
// through one instruction at a time. The copy can change nothing: it has no shared memory, and ends
// at its first system call or MPI call, or after a short while.
#include "mpi/checks.h"

#include <unistd.h>

bool scouting;

void scout_stop(void) {
    _exit(0);
}

#ifdef __x86_64__

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

enum {
    // A scout costs about 3 ms, and the ranks after the second are mostly like it.
    RANKS_SCOUTED = 2,
    SCOUTS_A_RANK = 8,
    STEPS_MAX = 200,
    MICROSECONDS_MAX = 4000,
    RESIDENT_KIB_MAX = 128 * 1024,
    PAGE = 4096,
    TRAP_FLAG = 0x100,
    FAULT_BY_WRITE = 2,
};

typedef struct {
    uintptr_t address;
    bool is_write, is_found;
    Frames frames;
} Sighting;

static Sighting *sighting; // shared with the copy
static int steps;
static char before_write;

// A page with a receive's bytes cannot be read, and one with a send's cannot be written.
static void protect(unsigned kind, int access) {
    int count;
    const Pending *list = pending_list(&count);
    for (const Pending *pending = list; pending < list + count; pending++) {
        const Region *region = &pending->region;
        for (int i = 0; (pending->flags & (USE_WRITES | USE_LATER)) == kind && i < region->count;
             i++) {
            uintptr_t first = region->spans[i].start / PAGE * PAGE;
            syscall(SYS_mprotect, first, region->spans[i].end - first, access);
        }
    }
}

static void set_traps(bool on) {
    protect(0, on ? PROT_READ : PROT_READ | PROT_WRITE);
    protect(USE_WRITES, on ? PROT_NONE : PROT_READ | PROT_WRITE);
}

// The C library's string functions read beyond their strings.
static void on_fault(int number, siginfo_t *signal, void *context) {
    (void)number;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uint64_t offset;
    const Pending *pending = pending_at((uintptr_t)signal->si_addr, &offset);
    bool is_write = registers[REG_ERR] & FAULT_BY_WRITE;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    bool is_own = frames_in_executable((const void *)registers[REG_RIP]);
    if (signal->si_code != SEGV_ACCERR || ++steps > STEPS_MAX)
        scout_stop();
    set_traps(false);
    registers[REG_EFL] |= TRAP_FLAG;
    sighting->address = 0;
    if (!pending || !(is_write || (is_own && pending->flags & USE_WRITES)))
        return;
    *sighting = (Sighting){.address = (uintptr_t)signal->si_addr, .is_write = is_write};
    frames_collect(&sighting->frames);
    before_write = *(const char *)signal->si_addr;
    sighting->is_found = pending->flags & USE_WRITES;
    if (sighting->is_found)
        scout_stop();
}

// To write into a send's buffer what it holds already changes nothing.
static void on_step(int number, siginfo_t *signal, void *context) {
    (void)number, (void)signal;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    sighting->is_found = sighting->address && *(const char *)sighting->address != before_write;
    if (sighting->is_found)
        scout_stop();
    set_traps(true);
}

static void on_end(int number, siginfo_t *signal, void *context) {
    (void)number, (void)signal, (void)context;
    scout_stop();
}

// None of the program's own handlers may run, and the stack may be protected.
static bool take_signals(void) {
    static char stack[128 * 1024];
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action = {.sa_sigaction = number == SIGSEGV   ? on_fault
                                                   : number == SIGTRAP ? on_step
                                                                       : on_end,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
        sigaction(number, &action, NULL);
    }
    return sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0 &&
           sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

// A line of the list starts "7f12a000-7f12b000 rw-s".
static bool drop_shared_memory(void) {
    static char maps[256 * 1024];
    int fd = open("/proc/self/maps", O_RDONLY);
    size_t size = 0;
    ssize_t got;
    while ((got = read(fd, maps + size, sizeof maps - 1 - size)) > 0)
        size += (size_t)got;
    maps[size] = '\0';
    for (char *line = maps, *rest; strchr(line, '\n'); line = strchr(line, '\n') + 1) {
        uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        if (rest[4] == 's' && start != (uintptr_t)sighting &&
            syscall(SYS_munmap, start, end - start) != 0)
            return false;
    }
    return got == 0 && size < sizeof maps - 1;
}

static bool forbid_system_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static void become_scout(void) {
    scouting = true;
    struct itimerval limit = {.it_value.tv_usec = MICROSECONDS_MAX};
    if (!take_signals() || !drop_shared_memory() || setitimer(ITIMER_VIRTUAL, &limit, NULL) != 0 ||
        !forbid_system_calls())
        scout_stop();
    set_traps(true);
}

// The optimiser may load a variable that the program does not read, or the gaps in an array. It
// cannot know that a load from the heap is safe.
static bool is_in_the_source(const Pending *pending) {
    return sighting->is_write ||
           (pending->region.count == 1 && heap_room(sighting->address) != ROOM_UNKNOWN);
}

static void report_sighting(void) {
    uint64_t offset;
    Pending *pending = sighting->is_found ? pending_at(sighting->address, &offset) : NULL;
    if (!pending)
        return;
    bool by_address = pending->name[0] == '&';
    Finding finding = finding_at(
        pending->site, is_in_the_source(pending) ? SEVERITY_ERROR : SEVERITY_SUSPECT,
        "%s is %s while the %s %s it is pending; %s", pending->name + by_address,
        sighting->is_write ? "written" : "read", site_function(pending->site),
        pending->flags & USE_WRITES ? "into" : "from",
        pending->target == PEER_NONE ? "call MPI_Wait first"
                                     : "it ends only with its epoch, as in the next MPI_Win_fence");
    finding.frames = sighting->frames;
    finding_add_call(&finding, pending->site);
    pending->is_hashed = false;
    pending_report_touch(pending, offset, &finding);
}

static bool is_worth_a_scout(uint16_t site) {
    static int scouts;
    int count;
    const Pending *list = pending_list(&count);
    while (count && list[count - 1].flags & USE_LATER)
        count--;
    if (!count || scouts == SCOUTS_A_RANK || record->sites[site].count > 1 ||
        !record->sites[site].frames.count || !checks_are_on() || !settings_watch_memory())
        return false;
    struct rusage usage;
    scouts++;
    return communicator_world_rank(communicator_find(MPI_COMM_SELF), 0) < RANKS_SCOUTED &&
           getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss <= RESIDENT_KIB_MAX;
}

// Not by fork, so that the program gets no signal and none of its handlers runs.
void scout_ahead(uint16_t site) {
    if (!is_worth_a_scout(site))
        return;
    int saved = errno;
    sighting = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    long scout = sighting == MAP_FAILED ? -1 : syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (scout == 0) {
        become_scout();
        return;
    }
    while (scout > 0 && waitpid((pid_t)scout, NULL, __WALL) < 0 && errno == EINTR)
        continue;
    if (scout > 0)
        report_sighting();
    if (sighting != MAP_FAILED)
        munmap(sighting, PAGE);
    errno = saved;
}

#else

void scout_ahead(uint16_t site) {
    (void)site;
}

#endif
