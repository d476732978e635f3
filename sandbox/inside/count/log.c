#include "count/log.h"

#include "count/ranks.h"

// A new place takes over the least candidate with its work, so none with an eighth is lost.
void votes_add(Votes *votes, uint32_t place, uint64_t work) {
    int slot = 0;
    for (int i = 0; i < CANDIDATES && votes->places[slot] != place; i++)
        if (votes->places[i] == place || votes->work[i] < votes->work[slot])
            slot = i;
    votes->places[slot] = place;
    votes->work[slot] += work;
}

void votes_merge(Votes *votes, const Votes *more) {
    for (int i = 0; i < CANDIDATES; i++)
        if (more->places[i])
            votes_add(votes, more->places[i], more->work[i]);
}

uint64_t votes_for(const Votes *votes, uint32_t place) {
    for (int i = 0; i < CANDIDATES; i++)
        if (votes->places[i] == place)
            return votes->work[i];
    return 0;
}

uint32_t votes_winner(const Votes *votes) {
    int best = 0;
    for (int i = 1; i < CANDIDATES; i++)
        best = votes->work[i] > votes->work[best] ? i : best;
    return votes->places[best];
}

CountStamp log_now(const Log *log) {
    return log->is_working ? (CountStamp){log->clock, log->gpu_time, log->worker} : log->cause;
}

static void merge(Span *span, const Span *next) {
    if (next->work > span->work || !span->place)
        span->place = next->place;
    span->end = next->end;
    span->work += next->work;
}

static void coarsen(Log *log) {
    while (log->span_count > SPANS_MAX * 3 / 4) {
        log->grain = larger(2 * log->grain, 1 + (log->clock - log->spans[0].start) / SPANS_MAX);
        Span *last = log->spans;
        for (const Span *span = last + 1; span < log->spans + log->span_count; span++)
            if (span->start - last->start < log->grain)
                merge(last, span);
            else
                *++last = *span;
        log->span_count = (uint32_t)(last - log->spans) + 1;
    }
}

static void begin_span(Log *log) {
    log->is_working = true;
    if (log->span_count && log->clock - log->spans[log->span_count - 1].start < log->grain)
        return;
    if (log->span_count == SPANS_MAX)
        coarsen(log);
    log->spans[log->span_count++] =
        (Span){.start = log->clock, .cause_time = log->cause.time, .cause = log->cause.worker};
    log->of_span = (Votes){0};
}

static void advance(Log *log, uint64_t work, uint32_t place) {
    if (!log->is_working)
        begin_span(log);
    Span *span = &log->spans[log->span_count - 1];
    log->clock += work;
    span->end = log->clock;
    span->work += work;
    if (place) {
        votes_add(&log->of_span, place, work);
        span->place = votes_winner(&log->of_span);
    }
}

void log_work(Log *log, uint64_t work, uint32_t place) {
    if (!work)
        return;
    advance(log, work, place);
    log->work += work;
    if (place)
        votes_add(&log->of_worker, place, work);
}

void log_kernel(Log *log, uint64_t chain, uint32_t place) {
    if (!chain)
        return;
    log_resume(log, (CountStamp){0});
    advance(log, chain, place | PLACE_ON_GPU);
    log->gpu_time += chain;
    log_resume(log, (CountStamp){0});
}

void log_resume(Log *log, CountStamp cause) {
    log->cause = cause.time > log->clock ? cause : log_now(log);
    log->clock = log->cause.time;
    log->gpu_time = log->cause.gpu_time;
    log->is_working = false;
}

const Span *log_span_before(const Log *log, uint64_t time) {
    for (uint32_t i = log->span_count; i > 0; i--)
        if (log->spans[i - 1].start < time)
            return &log->spans[i - 1];
    return NULL;
}
