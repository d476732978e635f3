// A sample is some hundred instructions, through which the processor steps one by one.
#include "count/stores.h"

#ifdef __x86_64__

#include "count/detours.h"
#include "count/program.h"
#include "count/self.h"

#include "common/frames.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum {
    TRAP_FLAG = 0x100,
    STEPS = 300,
    SAMPLED_THREADS = 4,
    SAMPLES_MAX = 48,
    TARGETS_MAX = 16,
    CACHE_LINE = 64,
    // What a store costs, in units of work, if it has often to fetch the line from another core.
    STORE_COST = 20,
};

typedef struct {
    uintptr_t address;
    uint32_t place, stores;
} Target;

typedef struct {
    uint32_t thread, steps, own_steps;
    uint64_t work; // for which it stands
    Target targets[TARGETS_MAX];
} Sample;

// The linker marks where this library's code begins and ends.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

static Sample samples[SAMPLES_MAX];
static _Atomic unsigned sample_count;
static __thread Sample *sample;
static struct sigaction former_action;

static int by_address(const void *address, const void *store) {
    uint32_t wanted = *(const uint32_t *)address, found = ((const CodeStore *)store)->address;
    return (wanted > found) - (wanted < found);
}

static void note_store(const greg_t *registers) {
    uint32_t at = (uint32_t)((uintptr_t)registers[REG_RIP] - program.bias);
    const CodeStore *store =
        bsearch(&at, program.stores, program.store_count, sizeof *store, by_address);
    if (!store)
        return;
    uintptr_t address = (uintptr_t)store->offset +
                        (store->base ? (uintptr_t)registers[store->base - 1] : 0) +
                        (store->index ? (uintptr_t)registers[store->index - 1] * store->scale : 0);
    for (Target *target = sample->targets; target < sample->targets + TARGETS_MAX; target++)
        if (!target->stores || target->address == address) {
            *target = (Target){address, store->place, target->stores + 1};
            return;
        }
}

// It ends before any other library's code, which might block the signal or start a thread.
static void on_step(int number, siginfo_t *signal, void *context) {
    (void)signal;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (!sample) {
        sigaction(number, &former_action, NULL);
        raise(number);
        return;
    }
    const char *code = (const char *)registers[REG_RIP]; // NOLINT(performance-no-int-to-ptr)
    bool is_programs = frames_in_executable(code);
    if (is_programs) {
        sample->own_steps++;
        note_store(registers);
    }
    bool is_ours = detours_contain(code) || (code >= __ehdr_start && code < __etext);
    if (++sample->steps == STEPS || !(is_programs || is_ours)) {
        registers[REG_EFL] &= ~TRAP_FLAG;
        sample = NULL;
    }
}

static bool can_step(void) {
    static CountGuard guard;
    static bool is_prepared;
    struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
    pargrade_count_lock(&guard);
    if (!is_prepared)
        is_prepared = sigaction(SIGTRAP, &action, &former_action) == 0;
    pargrade_count_unlock(&guard);
    sigset_t blocked;
    return sigaction(SIGTRAP, NULL, &action) == 0 && action.sa_sigaction == on_step &&
           pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGTRAP);
}

// Ever more seldom: at the 16th tick, the 64th, and so on.
void stores_sample(void) {
    static __thread uint64_t ticks, next = 16;
    if (!program.stores || !board->seats[own_rank].next || self.seat->thread >= SAMPLED_THREADS ||
        ++ticks < next)
        return;
    next *= 4;
    unsigned number = sample_count++;
    if (number >= SAMPLES_MAX || sample || !can_step())
        return;
    sample = &samples[number];
    *sample = (Sample){.thread = self.seat->thread, .work = ticks * QUANTUM};
    // The flags go through the stack, below what a function may keep there.
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushfq; orq %0, (%%rsp); popfq; lea 128(%%rsp), %%rsp"
                     :
                     : "i"(TRAP_FLAG)
                     : "cc", "memory");
}

static const Sample *samples_end(void) {
    return samples + smaller(sample_count, SAMPLES_MAX);
}

// How near another thread stores again and again, but to another variable; or 0.
static uintptr_t distance_to_neighbour(const Sample *own, const Target *target) {
    uintptr_t nearest = CACHE_LINE;
    for (const Sample *other = samples; other < samples_end(); other++)
        for (const Target *near = other->targets; near < other->targets + TARGETS_MAX; near++)
            if (other->thread != own->thread && near->stores > 1)
                nearest = smaller(nearest, larger(near->address, target->address) -
                                               smaller(near->address, target->address));
    return nearest % CACHE_LINE;
}

void stores_advise(void) {
    for (const Sample *own = samples; own < samples_end(); own++)
        for (const Target *target = own->targets; target < own->targets + TARGETS_MAX; target++) {
            uintptr_t distance = target->stores > 1 ? distance_to_neighbour(own, target) : 0;
            if (!distance)
                continue;
            Advice advice = {.kind = "false_sharing",
                             .place = target->place,
                             .cost = own->work * target->stores / own->own_steps * STORE_COST};
            snprintf(
                advice.text, sizeof advice.text,
                "Threads write here again and again to variables that are only %u bytes apart, "
                "so their cores take a cache line of 64 bytes from each other. Work in a local "
                "variable and store it once, or give each thread 64 bytes of its own.",
                (unsigned)distance);
            board_advise(&advice);
        }
}

#else

void stores_sample(void) {}

void stores_advise(void) {}

#endif
