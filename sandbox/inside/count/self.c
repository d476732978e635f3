#include "count/self.h"

#include "count/program.h"
#include "count/stores.h"
#include "count/system.h"
#include "count/turns.h"

#include "common/frames.h"

#include <pthread.h>

enum { HARMLESS_STRAY_WORK = 100000 };

__thread Self self = {.seen.frame = NO_FRAME};

static void grant(int64_t budget) {
    self.budget = self.granted = budget;
}

// A little is usual, as in the destructors of a thread's variables.
static void note_stray_work(uint64_t work, const char *why) {
    static __thread uint64_t stray;
    stray += work;
    if (stray > HARMLESS_STRAY_WORK)
        board_give_up(why);
}

void self_log_work(void) {
    uint64_t work = (uint64_t)(self.granted - self.budget);
    self.granted = self.budget;
    if (self.tally)
        self.tally->work += work;
    else if (self.piece) {
        self.piece->clock += work;
        self.piece->work += work;
        self.piece->pool->work += work;
        if (self.place)
            votes_add(&self.piece->pool->votes, self.place, work);
    } else if (self.seat)
        log_work(log_of(self.seat), work, self.place);
    else
        note_stray_work(work, "the program works in a process or a thread that neither OpenMP, "
                              "pthread_create nor std::thread has started");
}

bool self_has_only_polled(int64_t most_work) {
    return !self.piece && self.granted - self.budget <= most_work &&
           self.spin_mark == log_of(self.seat)->work;
}

void self_forget_work(void) {
    self.granted = self.budget;
}

CountStamp self_now(void) {
    self_log_work();
    if (!self.seat)
        return (CountStamp){0};
    CountStamp now = log_now(log_of(self.seat));
    now.time = self.piece ? self.piece->clock : now.time;
    return now;
}

void self_resume(CountStamp cause) {
    self_log_work();
    if (self.piece)
        self.piece->clock = larger(self.piece->clock, cause.time);
    else if (self.seat)
        log_resume(log_of(self.seat), cause);
    // The next block has a tick, so that even a short span knows its place.
    grant(0);
}

static uintptr_t find_stack_end(void) {
    pthread_attr_t attributes;
    void *start = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)start + size;
}

void self_sit(Seat *seat) {
    static __thread int32_t task;
    self_log_work();
    self = (Self){
        .seen.frame = NO_FRAME, .seat = seat, .stack_end = self.stack_end, .spin_mark = UINT64_MAX};
    if (!seat)
        return;
    if (!task) {
        task = system_task();
        self.stack_end = find_stack_end();
    }
    seat->task = task;
    self.key = seat->key < KEY_AWAY ? seat->key : 0;
    self.phase_start = log_of(seat)->work;
}

static void tick(uint32_t place) {
    self.place = place;
    self_log_work();
    grant(QUANTUM);
    if (!self_is_followed())
        return;
    if (!self.piece)
        turn_keep_pace();
    stores_sample();
}

static void spend(uint64_t work, uint32_t place) {
    self.budget -= (int64_t)work;
    if (self.budget < 0)
        tick(place);
}

static bool is_anchored(const Frame *frame) {
    const Anchor *anchor = &self.anchor;
    return frame < anchor->frame && anchor->frame->return_address == anchor->return_address;
}

uint32_t self_place_of_call(const Frame *frame) {
    const CodeSite *site = program_site(frame->return_address);
    if (site && site->place)
        return site->place;
    return is_anchored(frame) ? self.anchor.place : 0;
}

uint32_t self_place_on_stack(void) {
    Frames frames;
    IN_LIBRARY(frames_collect(&frames));
    for (uint32_t i = 0; i < frames.count; i++) {
        const CodeSite *site = program_site(program_address_of(frames.addresses[i]));
        if (site && site->place)
            return site->place;
    }
    return is_anchored(OWN_FRAME) ? self.anchor.place : 0;
}

void self_act_for(const Frame *frame, uint32_t place) {
    self.seen.frame = NO_FRAME;
    self.anchor = place ? (Anchor){frame, frame->return_address, place} : (Anchor){0};
}

// Every function begins with a block, so the outermost one that the student calls is seen here
// first. One that the scaffold calls afterwards lies no deeper, and lifts the anchor.
static uint32_t place_of_caller(const Frame *hook) {
    const Frame *frame = hook->outer;
    // An attribute can take away a function's frame pointer.
    if (frame <= hook || (uintptr_t)(frame + 1) > self.stack_end)
        return is_anchored(hook) ? self.anchor.place : 0;
    if (!is_anchored(frame)) {
        const CodeSite *call = program_site(frame->return_address);
        self_act_for(frame, call ? call->place : 0);
    }
    self.seen.frame = frame;
    self.seen.return_address = frame->return_address;
    self.seen.mask = self.anchor.place ? UINT32_MAX : 0;
    return self.anchor.place;
}

void self_charge(const Frame *frame, uint64_t work) {
    if (!program_site(frame->return_address))
        return;
    uint32_t place = self_place_of_call(frame);
    if (self.tally)
        self.tally->work += work;
    else if (place)
        spend(work, place);
}

// Blocks take the quick way until the next sample, unless each of them is asked for.
static void count_in_tally(CountTally *tally, const CodeSite *site) {
    self_log_work();
    bool is_sampled = !tally->place || tally->work % QUANTUM + site->work >= QUANTUM;
    tally->work += site->work;
    if (tally->follow)
        tally->follow(program_address_of(site->address - 1), site->work);
    if (is_sampled && site->place)
        tally->place = program_address_of(site->place);
    grant(tally->place && !tally->follow ? QUANTUM - 1 - (int64_t)(tally->work % QUANTUM) : 0);
}

// An atomic update is a choice, and nothing may pass the turn on before it is made.
static void count_choice(const CodeSite *site, uint64_t work, uint32_t place) {
    if (site->flags & SITE_SPINS && turn_spin(0))
        return;
    if (site->flags & SITE_ATOMIC)
        turn_take();
    self.budget -= (int64_t)work;
    self.place = place ? place : self.place;
    if (site->flags & SITE_SPINS)
        turn_note_spin();
}

static void count_block(const CodeSite *site, const Frame *hook) {
    if (site->flags & SITE_IN_FOOT && !board->reached_foot)
        board->reached_foot = true;
    if (self.tally) {
        count_in_tally(self.tally, site);
        return;
    }
    uint32_t caller = site->students_work < site->work ? place_of_caller(hook) : 0;
    uint32_t place = site->place ? site->place : caller;
    uint64_t work = caller ? site->work : site->students_work;
    if (site->flags & (SITE_ATOMIC | SITE_SPINS) && self_is_followed() && !self.piece)
        count_choice(site, work, place);
    else if (work && !(site->flags & SITE_SPINS))
        spend(work, place);
}

void self_count_block(const CodeSite *site) {
    count_block(site, OWN_FRAME);
    __asm__ volatile(""); // as a tail call, it would lose the frame
}

__attribute__((noinline)) static void count_block_of(const Frame *hook) {
    const CodeSite *site = program_site(hook->return_address);
    if (site)
        count_block(site, hook);
    else
        note_stray_work(1, "the program works in a shared library, which cannot be counted");
}

REPLACES void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
    size_t index = program_index(__builtin_return_address(0));
    int64_t work = index < program.length ? program.plain_work[index] : 0;
    if (__builtin_expect(work && work <= self.budget, true)) {
        self.budget -= work;
        return;
    }
    count_block_of(OWN_FRAME);
    __asm__ volatile("");
}

CountTally *pargrade_count_into(CountTally *tally) {
    CountTally *former = self.tally;
    self_log_work();
    grant(0);
    self.seen.frame = NO_FRAME;
    self.tally = tally;
    return former;
}
