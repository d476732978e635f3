// Finds the line on which a program uses a buffer that MPI is still using, or an exposed window.
//
// The rank itself is left alone. After a call, a copy of it runs ahead while the rank waits. In the
// copy the buffers' pages are protected, and an access to any other part of those pages is let
// through one instruction at a time. The copy can change nothing: it has no shared memory, and ends
// at its first MPI call, at a system call that it cannot pretend to make, or after a short while.
#include "mpi/windows.h"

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
    LITERAL_PATIENCE = 50, // a literal build is slower, and is made only to find a read again
    TOUCHES_MAX = 8,
    COPIED_WINDOW_MAX = 1 << 20,
    RESIDENT_KIB_MAX = 128 * 1024,
    PAGE = 4096,
    TRAP_FLAG = 0x100,
    FAULT_BY_WRITE = 2,
};

// The first and the latest byte of a window that one instruction has touched.
typedef struct {
    uintptr_t instruction, addresses[2];
    bool is_write;
    Frames frames;
} Touch;

typedef struct {
    uintptr_t address;
    bool is_write, is_found;
    Frames frames;
    int touch_count;
    Touch touches[TOUCHES_MAX];
} Sighting;

static Sighting *sighting; // shared with the copy
static int steps;
static char before_write;

static int patience(void) {
    return settings_literal_build() ? LITERAL_PATIENCE : 1;
}

static void count_step(void) {
    if (++steps > STEPS_MAX * patience())
        scout_stop();
}

static void protect_span(Span span, int access) {
    syscall(SYS_mprotect, span.start / PAGE * PAGE, span.end - span.start / PAGE * PAGE, access);
}

// A page with a receive's bytes cannot be read, and one with a send's cannot be written.
static void protect(unsigned kind, int access) {
    int count;
    const Pending *list = pending_list(&count);
    for (const Pending *pending = list; pending < list + count; pending++) {
        const Region *region = &pending->region;
        for (int i = 0; (pending->flags & (USE_WRITES | USE_LATER)) == kind && i < region->count;
             i++)
            protect_span(region->spans[i], access);
    }
}

static void set_traps(bool on) {
    protect(0, on ? PROT_READ : PROT_READ | PROT_WRITE);
    protect(USE_WRITES, on ? PROT_NONE : PROT_READ | PROT_WRITE);
    for (const Window *window = windows; window < windows + WINDOWS_MAX; window++)
        if (window_is_exposed(window))
            protect_span(window->memory, on ? PROT_NONE : PROT_READ | PROT_WRITE);
}

static void note_touch(uintptr_t instruction, uintptr_t address, bool is_write) {
    Touch *touch = sighting->touches, *end = touch + sighting->touch_count;
    while (touch < end && touch->instruction != instruction)
        touch++;
    if (touch == sighting->touches + TOUCHES_MAX)
        return;
    if (touch == end) {
        *touch = (Touch){instruction, {address, address}, is_write, {0}};
        frames_collect(&touch->frames);
        sighting->touch_count++;
    }
    touch->addresses[1] = address;
}

// The C library's string functions read beyond their strings, so only their arguments count.
static bool is_argument(const greg_t *registers, uintptr_t address) {
    return (uintptr_t)registers[REG_RDI] == address || (uintptr_t)registers[REG_RSI] == address;
}

static void on_fault(int number, siginfo_t *signal, void *context) {
    (void)number;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t address = (uintptr_t)signal->si_addr;
    uint64_t offset;
    const Pending *pending = pending_at(address, &offset);
    bool is_write = registers[REG_ERR] & FAULT_BY_WRITE;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    bool is_own = frames_in_executable((const void *)registers[REG_RIP]);
    if (signal->si_code != SEGV_ACCERR)
        scout_stop();
    count_step();
    set_traps(false);
    registers[REG_EFL] |= TRAP_FLAG;
    sighting->address = 0;
    if ((is_write || is_own) && window_at(address))
        note_touch((uintptr_t)registers[REG_RIP], address, is_write);
    bool is_read = is_own || (pending && !offset && is_argument(registers, address));
    if (!pending || !(is_write || (is_read && pending->flags & USE_WRITES)))
        return;
    sighting->address = address;
    sighting->is_write = is_write;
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

// To print and to sleep seem to succeed.
static void on_system_call(int number, siginfo_t *signal, void *context) {
    (void)number;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    int call = signal->si_syscall;
    bool on_output = registers[REG_RDI] == STDOUT_FILENO || registers[REG_RDI] == STDERR_FILENO;
    count_step();
    if (call == SYS_write && on_output)
        registers[REG_RAX] = registers[REG_RDX];
    else if ((call == SYS_fstat || call == SYS_newfstatat) && on_output)
        registers[REG_RAX] = -ENOSYS;
    else if (call == SYS_nanosleep || call == SYS_clock_nanosleep)
        registers[REG_RAX] = 0;
    else
        scout_stop();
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
                                                   : number == SIGSYS  ? on_system_call
                                                                       : on_end,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
        sigaction(number, &action, NULL);
    }
    return sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0 &&
           sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

// A larger one is dropped with the other shared memory.
static void copy_window(const Window *window) {
    uintptr_t first = window->memory.start / PAGE * PAGE;
    size_t size = window->memory.end - first;
    if (size > COPIED_WINDOW_MAX)
        return;
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        scout_stop();
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    memcpy(copy, (const void *)first, (size + PAGE - 1) / PAGE * PAGE);
    syscall(SYS_mremap, copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, first);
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
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_brk, 4, 0),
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
    record_detach();
    struct itimerval limit = {.it_value.tv_usec = (long)MICROSECONDS_MAX * patience()};
    for (const Window *window = windows; window < windows + WINDOWS_MAX; window++)
        if (window->handle && window->is_allocated && window->memory.start)
            copy_window(window);
    if (!take_signals() || !drop_shared_memory() || setitimer(ITIMER_VIRTUAL, &limit, NULL) != 0 ||
        !forbid_system_calls())
        scout_stop();
    set_traps(true);
}

static void log_touches(void) {
    for (int i = 0; i < sighting->touch_count && i < TOUCHES_MAX; i++) {
        const Touch *touch = &sighting->touches[i];
        Role role = touch->is_write            ? ROLE_WRITE
                    : settings_literal_build() ? ROLE_READ
                                               : ROLE_UNPROVEN_READ;
        window_log_touch(touch->addresses[0], role, &touch->frames);
        if (touch->addresses[1] != touch->addresses[0])
            window_log_touch(touch->addresses[1], role, &touch->frames);
    }
}

static void report_sighting(void) {
    uint64_t offset;
    Pending *pending = sighting->is_found ? pending_at(sighting->address, &offset) : NULL;
    if (!pending)
        return;
    // The optimiser may load what the source does not read.
    bool is_proven = sighting->is_write || settings_literal_build();
    Finding finding = finding_at(
        pending->site, is_proven ? SEVERITY_ERROR : SEVERITY_UNPROVEN,
        "%s is %s while the %s %s it is pending; %s", pending_name(pending),
        sighting->is_write ? "written" : "read", site_function(pending->site),
        pending->flags & USE_WRITES ? "into" : "from",
        pending->target == PEER_NONE ? "call MPI_Wait first"
                                     : "it ends only with its epoch, as in the next MPI_Win_fence");
    finding.frames = sighting->frames;
    finding_add_call(&finding, pending->site);
    pending->is_hashed = false;
    pending_report_touch(pending, offset, &finding);
}

static bool has_traps(void) {
    int count;
    const Pending *list = pending_list(&count);
    while (count && list[count - 1].flags & USE_LATER)
        count--;
    for (const Window *window = windows; window < windows + WINDOWS_MAX; window++)
        count += window_is_exposed(window);
    return count;
}

static bool is_worth_a_scout(uint16_t site) {
    static int scouts;
    if (record->sites[site].count > 1 || scouts == SCOUTS_A_RANK * patience() ||
        !record->sites[site].frames.count || record->header.phase != PHASE_RUNNING ||
        !calls_are_in_order() || !settings_watch_memory() || !has_traps())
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
    // Another thread may have completed a request just before the copy was made.
    if (scout > 0 && calls_are_in_order()) {
        report_sighting();
        log_touches();
    }
    if (sighting != MAP_FAILED)
        munmap(sighting, PAGE);
    errno = saved;
}

#else

void scout_ahead(uint16_t site) {
    (void)site;
}

#endif
