#include "mpi/state.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

// The first sends are all delayed, by more than ranks drift apart when they start. Later ones are
// delayed ever more rarely, so that a long run is stirred throughout and hardly slowed.
enum {
    FIRST_SENDS = 4,
    FIRST_MICROSECONDS = 20000,
    LATER_MICROSECONDS = 4000,
    BUDGET_MICROSECONDS = 200000,
};

static bool synchronous_sends, perturbed, checks, watches_memory, literal_build;
static uint64_t seed, sends, slept;

static uint64_t hash_text(uint64_t hash, const char *text) {
    while (text && *text)
        hash = hash_mix(hash, (unsigned char)*text++);
    return hash_mix(hash, 0);
}

void settings_read(void) {
    const char *synchronous = getenv("PARGRADE_SYNCHRONOUS_SENDS");
    const char *perturbation = getenv("PARGRADE_PERTURB");
    synchronous_sends = synchronous && !strcmp(synchronous, "1");
    perturbed = perturbation && *perturbation;
    seed = hash_text(hash_text(0, perturbation), getenv("PARGRADE_RANK"));
}

bool settings_synchronous_sends(void) {
    return synchronous_sends;
}

extern void __asan_init(void) __attribute__((weak));

// Before the program can change its environment.
void settings_read_early(void) {
    const char *choice = getenv("PARGRADE_MPI_CHECKS");
    checks = !choice || strcmp(choice, "0") != 0;
    literal_build = getenv("PARGRADE_LITERAL_BUILD");
    watches_memory = checks && getenv("PARGRADE_WATCH_MEMORY") && !__asan_init;
}

bool settings_literal_build(void) {
    return literal_build;
}

bool settings_checks(void) {
    return checks;
}

bool settings_watch_memory(void) {
    return watches_memory;
}

static uint64_t delay_before(uint64_t send) {
    uint64_t chance = hash_mix(seed, send), length = hash_mix(chance, send);
    if (send < FIRST_SENDS)
        return length % FIRST_MICROSECONDS;
    return chance % send < FIRST_SENDS ? length % LATER_MICROSECONDS : 0;
}

void perturb(void) {
    if (!perturbed)
        return;
    uint64_t delay = delay_before(__atomic_fetch_add(&sends, 1, __ATOMIC_RELAXED));
    if (delay && __atomic_add_fetch(&slept, delay, __ATOMIC_RELAXED) <= BUDGET_MICROSECONDS)
        nanosleep(&(struct timespec){.tv_nsec = (long)delay * 1000}, NULL);
}
