// Notes what a rank polls for in vain, and whether it does anything else meanwhile.
#include "mpi/checks.h"

#include <setjmp.h>
#include <string.h>

// A loop that takes turns among up to four polls is in the same state after twelve.
enum { LOOK_EVERY = 12, SAMPLE_EVERY = 240, SAMPLED = 24, STACK_WORDS = 64 };

static __thread bool has_failed __attribute__((tls_model("initial-exec")));
static uint64_t polls;

// The registers and the nearest variables of a loop that only waits stay as they are.
__attribute__((noinline)) static void compare_state(const void *base, const uint64_t *registers) {
    static uint64_t before;
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof(jmp_buf) / (sizeof *registers); i++)
        hash = hash_mix(hash, registers[i]);
    for (const uint64_t *word = base; word < (const uint64_t *)base + STACK_WORDS; word++)
        hash = hash_mix(hash, *word);
    record->header.idle_polls = hash == before ? record->header.idle_polls + LOOK_EVERY : 0;
    before = hash;
}

// Unoptimised, like the wrappers, so that the registers which a callee keeps are the program's.
// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): GCC compiles the probe
__attribute__((optimize("O0"))) void polls_look_at_program(const void *base) {
    static jmp_buf registers;
    if (polls && polls % LOOK_EVERY == 0 && this_thread.is_main && !this_thread.function &&
        !scouting && !_setjmp(registers))
        compare_state(base, (const uint64_t *)registers);
}

bool poll_is_sampled(void) {
    return polls % SAMPLE_EVERY < SAMPLED;
}

void poll_failed(void) {
    has_failed = true;
    if (polls % SAMPLE_EVERY == 0)
        record->header.polled_count = 0;
}

// One more than the list holds says that it is not whole.
void poll_note(const Operation *operation) {
    RecordHeader *header = &record->header;
    Operation polled = *operation;
    if (polled.site == this_thread.call->site)
        polled.number = UINT64_MAX; // a probe comes after all receives that are posted
    for (uint32_t i = 0; i < header->polled_count && i < RECORD_POLLED; i++)
        if (!memcmp(&header->polled[i], &polled, sizeof polled))
            return;
    if (header->polled_count < RECORD_POLLED)
        header->polled[header->polled_count] = polled;
    header->polled_count += header->polled_count <= RECORD_POLLED;
}

void polls_leave_call(void) {
    polls = has_failed ? polls + 1 : 0;
    if (!has_failed)
        record->header.idle_polls = record->header.polled_count = 0;
    has_failed = false;
}
