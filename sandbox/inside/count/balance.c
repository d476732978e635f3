// Advice on how the work is spread over ranks and threads.
#include "count/report.h"

#include "count/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_CHAIN = 50000,
    LEAST_WEIGHT = 200,
    // A worker that has this much less than an even share only deals out work, or starts threads.
    DEALER_SHARE = 10,
};

typedef struct {
    char text[48];
} Name;

static Name name_of(const Seat *seat) {
    Name name;
    if (!board->threads)
        snprintf(name.text, sizeof name.text, "Rank %u", seat->rank);
    else if (rank_count == 1)
        snprintf(name.text, sizeof name.text, "Thread %u", seat->thread);
    else
        snprintf(name.text, sizeof name.text, "Thread %u of rank %u", seat->thread, seat->rank);
    return name;
}

static const char *workers(void) {
    return board->threads ? "threads" : "ranks";
}

typedef struct {
    uint64_t time;
    const Span *span;
    uint32_t row;
    bool starts;
} Edge;

static int by_time(const void *a, const void *b) {
    const Edge *first = a, *second = b;
    return (first->time > second->time) - (first->time < second->time);
}

static size_t list_edges(Edge *edges, const Summary *summary) {
    size_t count = 0;
    for (uint32_t row = 0; row < summary->row_count; row++) {
        const Log *log = summary->rows[row].log;
        for (const Span *span = log->spans; span < log->spans + log->span_count; span++) {
            edges[count++] = (Edge){span->start, span, row, true};
            edges[count++] = (Edge){span->end, span, row, false};
        }
    }
    qsort(edges, count, sizeof *edges, by_time);
    return count;
}

// The time in which a worker is the only one at work.
typedef struct {
    uint64_t work;
    Votes places;
} Alone;

// While one span is open, the sum of the open ones' numbers is its number.
static void find_time_alone(Alone *by_row, const Summary *summary) {
    Edge *edges = system_memory((size_t)summary->row_count * 2 * SPANS_MAX * sizeof *edges);
    size_t count = list_edges(edges, summary);
    int64_t open = 0, rows = 0, spans = 0;
    for (const Edge *edge = edges; edge + 1 < edges + count; edge++) {
        int64_t sign = edge->starts ? 1 : -1;
        open += sign;
        rows += sign * edge->row;
        spans += sign * (edge->span - summary->rows[edge->row].log->spans);
        if (open != 1 || edge[1].time == edge->time)
            continue;
        const Span *span = &summary->rows[rows].log->spans[spans];
        double density = (double)span->work / (double)(span->end - span->start);
        uint64_t work = (uint64_t)(density * (double)(edge[1].time - edge->time));
        if (span->place && !(span->place & PLACE_ON_GPU)) {
            by_row[rows].work += work;
            votes_add(&by_row[rows].places, span->place, work);
        }
    }
    free(edges);
}

static bool others_work_at(const Summary *summary, const Row *row, uint32_t place) {
    for (const Row *other = summary->rows; other < summary->rows + summary->row_count; other++)
        if (other != row && votes_for(&other->log->of_worker, place) > row->log->work / 100)
            return true;
    return false;
}

static uint32_t thousandths(const Summary *summary, uint64_t work) {
    return (uint32_t)(smaller(work, summary->end.time) * 1000 / summary->end.time);
}

// Gives the work that it has blamed.
static uint64_t advise_on_root(const Summary *summary, const Row *row, const Alone *alone) {
    uint32_t share = thousandths(summary, alone->work);
    Advice advice = {.kind = "serial_root",
                     .place = votes_winner(&alone->places),
                     .weight = share - share / summary->row_count};
    if (advice.weight < LEAST_WEIGHT || others_work_at(summary, row, advice.place))
        return 0;
    snprintf(advice.text, sizeof advice.text,
             "%s computes alone for %u%% of the run, mostly here, while the other %s wait. Share "
             "out this work too: more %s cannot make it any shorter.",
             name_of(row->seat).text, share / 10, workers(), workers());
    board_advise(&advice);
    return alone->work;
}

// A master, or a thread that starts the others.
static bool may_deal(const Seat *seat) {
    return board->uses_openmp ? !seat->rank && !seat->thread && rank_count > 1
                              : !seat->thread && (!seat->rank || board_next_seat(seat));
}

static void describe_extra_work(Advice *advice, const Row *row, double times) {
    snprintf(advice->kind, sizeof advice->kind, "serial_root");
    snprintf(advice->text, sizeof advice->text,
             "%s has %.1f times the average work, mostly here, where the other %s do not help. "
             "Share out this work too.",
             name_of(row->seat).text, times, workers());
}

static void describe_imbalance(Advice *advice, const Row *row, double times, uint32_t busy,
                               uint32_t sharers) {
    if (2 * busy <= sharers)
        snprintf(
            advice->text, sizeof advice->text,
            "Nearly all of the work here is done by %u of the %u %s. Divide it into at least as "
            "many pieces as there are %s.",
            busy, sharers, workers(), workers());
    else
        snprintf(advice->text, sizeof advice->text,
                 "%s has %.1f times the average work, mostly here, so the other %s wait for it. %s",
                 name_of(row->seat).text, times, workers(),
                 board->uses_openmp
                     ? "If some iterations take longer than others, try schedule(dynamic)."
                     : "Deal the work out in turn, or in smaller pieces on demand.");
}

static void advise_on_imbalance(const Summary *summary, const uint64_t *work) {
    uint64_t total = 0;
    uint32_t most = 0, busy = 0, sharers = summary->row_count;
    for (uint32_t i = 0; i < summary->row_count; i++) {
        total += work[i];
        most = work[i] > work[most] ? i : most;
    }
    for (uint32_t i = 0; i < summary->row_count; i++) {
        bool is_busy = work[i] * DEALER_SHARE * summary->row_count >= total;
        busy += is_busy;
        sharers -= !is_busy && may_deal(summary->rows[i].seat);
    }
    uint64_t even = larger(total / sharers, 1);
    const Row *row = &summary->rows[most];
    Advice advice = {.kind = "imbalance",
                     .place = votes_winner(&row->log->of_worker),
                     .weight = thousandths(summary, work[most] - smaller(even, work[most]))};
    if (advice.weight < LEAST_WEIGHT)
        return;
    double times = (double)work[most] / (double)even;
    if (2 * busy > sharers && !others_work_at(summary, row, advice.place))
        describe_extra_work(&advice, row, times);
    else
        describe_imbalance(&advice, row, times, busy, sharers);
    board_advise(&advice);
}

// Threads that queue for a lock look like much else.
static bool has_lock_to_blame(void) {
    for (uint32_t i = 0; i < board->advice_count; i++)
        if (board->advice[i].weight && !strcmp(board->advice[i].kind, "critical_section"))
            return true;
    return false;
}

// All have their share, and yet hardly two work at once.
static void advise_on_taking_turns(const Summary *summary) {
    uint64_t most = 0, chain = summary->end.time;
    for (uint32_t i = 0; i < summary->row_count; i++)
        most = larger(most, summary->rows[i].log->work);
    if (summary->cpu_work * 4 > chain * 5 || most * 3 > chain * 2 || summary->end.gpu_time)
        return;
    Advice advice = {.kind = "serial_root",
                     .place = summary->serial.place,
                     .weight = thousandths(summary, chain - most)};
    snprintf(
        advice.text, sizeof advice.text,
        "The %s take turns: each waits for another before it computes here, so on average only "
        "%.1f of %u are at work. Let all compute first, and combine the results afterwards.",
        workers(), (double)summary->cpu_work / (double)chain, summary->row_count);
    board_advise(&advice);
}

void summary_advise(const Summary *summary) {
    if (summary->row_count < 2 || summary->end.time < SHORTEST_CHAIN || has_lock_to_blame())
        return;
    Alone *alone = system_memory(summary->row_count * sizeof *alone);
    uint64_t *work = system_memory(summary->row_count * sizeof *work);
    find_time_alone(alone, summary);
    uint64_t blamed = 0;
    for (uint32_t i = 0; i < summary->row_count; i++) {
        const Row *row = &summary->rows[i];
        uint64_t serial = advise_on_root(summary, row, &alone[i]);
        blamed += serial;
        work[i] = row->log->work - smaller(row->log->work, serial);
    }
    advise_on_imbalance(summary, work);
    if (!blamed)
        advise_on_taking_turns(summary);
    free(work);
    free(alone);
}
