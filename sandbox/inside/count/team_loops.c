// Loops whose chunks go to whoever asks next, and sections.
#include "count/gomp.h"
#include "count/locks.h"
#include "count/team.h"

// A loop goes to the pool after some rounds, once the rank has had this many chunks in turn.
enum { ROUNDS_IN_TURN = 4, CHUNKS_IN_TURN = 8192 };

enum { ORDERED = SCHEDULE_KIND };

typedef unsigned long long Count;

static bool is_dynamic(unsigned long schedule) {
    unsigned kind = schedule & SCHEDULE_KIND;
    int chunk;
    if (kind == SCHEDULE_RUNTIME || kind == SCHEDULE_AUTO)
        REAL(omp_get_schedule)(&kind, &chunk);
    kind &= SCHEDULE_KIND;
    return kind == SCHEDULE_DYNAMIC || kind == SCHEDULE_GUIDED;
}

static bool is_pooled(void) {
    return member->team->pooled_loops == member->loops + 1;
}

static void count_chunk(Team *team) {
    static _Atomic uint64_t chunks;
    if (team->loop != member->loops) {
        team->loop = member->loops;
        team->chunks = 0;
    }
    bool has_had_rounds = ++team->chunks > (uint64_t)ROUNDS_IN_TURN * team->size;
    if (++chunks > CHUNKS_IN_TURN && has_had_rounds)
        team->pooled_loops = member->loops + 1;
}

static void end_chunk(void) {
    self_log_work();
    member->pool.serial = larger(member->pool.serial, member->chunk.work);
    member->chunk.work = 0;
}

// The library lets a thread go on only when all earlier chunks have ended, and shows nobody whom it
// waits for. So a loop with an ordered section goes to the pool whole, whatever its schedule.
static bool before_chunk(unsigned long schedule) {
    bool is_ordered = schedule == ORDERED;
    if (!member_is_followed() || !(is_ordered || is_dynamic(schedule)))
        return false;
    if (self.piece) {
        end_chunk();
        return true;
    }
    if (!is_ordered && !is_pooled())
        turn_take_anew();
    if (!is_ordered && !is_pooled()) {
        count_chunk(member->team);
        return true;
    }
    member_note_piece();
    turn_pass();
    member->chunk = (Piece){.pool = &member->pool, .clock = self_now().time};
    self.piece = &member->chunk;
    seat_set_loose(self.seat, true);
    return true;
}

static void end_loop(void) {
    member->loops++;
    if (self.piece) {
        self.piece = NULL;
        seat_set_loose(self.seat, false);
    }
}

#define CHUNK(name, schedule, parameters, arguments)                                               \
    GOMP(bool, name, parameters) {                                                                 \
        bool is_followed = before_chunk(schedule), has_chunk;                                      \
        IN_LIBRARY(has_chunk = REAL(name)(UNPACK arguments));                                      \
        if (is_followed && !has_chunk)                                                             \
            end_loop();                                                                            \
        return has_chunk;                                                                          \
    }

#define NEXT(kind, schedule)                                                                       \
    CHUNK(GOMP_loop_##kind##_next, schedule, (long *from, long *to), (from, to))                   \
    CHUNK(GOMP_loop_ull_##kind##_next, schedule, (Count * from, Count * to), (from, to))

#define LOOP(kind, schedule)                                                                       \
    NEXT(kind, schedule)                                                                           \
    CHUNK(GOMP_loop_##kind##_start, schedule,                                                      \
          (long start, long end, long step, long chunk, long *from, long *to),                     \
          (start, end, step, chunk, from, to))                                                     \
    CHUNK(GOMP_loop_ull_##kind##_start, schedule,                                                  \
          (bool up, Count start, Count end, Count step, Count chunk, Count *from, Count *to),      \
          (up, start, end, step, chunk, from, to))

#define RUNTIME_LOOP(kind, schedule)                                                               \
    NEXT(kind, schedule)                                                                           \
    CHUNK(GOMP_loop_##kind##_start, schedule,                                                      \
          (long start, long end, long step, long *from, long *to), (start, end, step, from, to))   \
    CHUNK(GOMP_loop_ull_##kind##_start, schedule,                                                  \
          (bool up, Count start, Count end, Count step, Count *from, Count *to),                   \
          (up, start, end, step, from, to))

LOOP(dynamic, SCHEDULE_DYNAMIC)
LOOP(guided, SCHEDULE_DYNAMIC)
LOOP(nonmonotonic_dynamic, SCHEDULE_DYNAMIC)
LOOP(nonmonotonic_guided, SCHEDULE_DYNAMIC)
LOOP(ordered_static, ORDERED)
LOOP(ordered_dynamic, ORDERED)
LOOP(ordered_guided, ORDERED)
RUNTIME_LOOP(runtime, SCHEDULE_RUNTIME)
RUNTIME_LOOP(nonmonotonic_runtime, SCHEDULE_RUNTIME)
RUNTIME_LOOP(maybe_nonmonotonic_runtime, SCHEDULE_RUNTIME)
RUNTIME_LOOP(ordered_runtime, ORDERED)
// For a loop with a scan or with reductions over tasks. Without `from` it hands out nothing.
CHUNK(GOMP_loop_start, from ? (unsigned long)schedule : SCHEDULE_STATIC,
      (long start, long end, long step, long schedule, long chunk, long *from, long *to,
       uintptr_t *reductions, void **memory),
      (start, end, step, schedule, chunk, from, to, reductions, memory))

GOMP(void, GOMP_ordered_start, (void)) {
    IN_LIBRARY(REAL(GOMP_ordered_start)());
    if (member_is_followed())
        lock_begin_section(member->team, self_place_of_call(OWN_FRAME));
}

GOMP(void, GOMP_ordered_end, (void)) {
    if (member)
        lock_end_section(member->team);
    REAL(GOMP_ordered_end)();
}

#define SECTION(name, parameters, arguments)                                                       \
    GOMP(unsigned, name, parameters) {                                                             \
        if (member_is_followed())                                                                  \
            turn_take_anew();                                                                      \
        return REAL(name)(UNPACK arguments);                                                       \
    }

SECTION(GOMP_sections_start, (unsigned count), (count))
SECTION(GOMP_sections2_start, (unsigned count, uintptr_t *reductions, void **memory),
        (count, reductions, memory))
SECTION(GOMP_sections_next, (void), ())

GOMP(void, GOMP_doacross_post, (long *counts)) {
    board_give_up("the program has an OpenMP loop whose iterations depend on each other");
    REAL(GOMP_doacross_post)(counts);
}
