#include "count/polls.h"

enum { BARE_LOOP_WORK = 12, WAITING_LOOP_WORK = 100, STACK_WORDS = 96 };

// A loop that only waits comes back to a state that it had. Brent's method finds the period.
static __thread struct {
    uint64_t saved;
    uint64_t polls, limit; // since it was saved, and when another will be
    bool repeats;
} cycle;

void polls_begin(void) {
    cycle = (__typeof__(cycle)){.limit = 1};
}

static uint64_t hash_words(uint64_t hash, const uintptr_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = (hash << 7 | hash >> 57) + words[i] * 0x9e3779b97f4a7c15u;
    return hash;
}

static uint64_t state_of(const Frame *frame, const jmp_buf *registers) {
    uint64_t hash = hash_words((uint64_t)(self.granted - self.budget), (const uintptr_t *)registers,
                               sizeof *registers / (sizeof(uintptr_t)));
    size_t room = (self.stack_end - smaller(self.stack_end, (uintptr_t)frame)) / sizeof(uintptr_t);
    return hash_words(hash, (const uintptr_t *)frame, smaller(room, STACK_WORDS));
}

static bool repeats(uint64_t state) {
    cycle.polls++;
    if (state == cycle.saved)
        cycle = (__typeof__(cycle)){state, 0, cycle.polls, true};
    else if (cycle.polls >= cycle.limit)
        cycle = (__typeof__(cycle)){state, 0, 2 * cycle.limit, false};
    return cycle.repeats;
}

bool polls_only_wait(const Frame *frame, const jmp_buf *registers) {
    if (self_has_only_polled(self.has_slept ? LITTLE_WORK : BARE_LOOP_WORK))
        return true;
    if (self_has_only_polled(WAITING_LOOP_WORK))
        return repeats(state_of(frame, registers));
    polls_begin();
    return false;
}
