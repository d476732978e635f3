// Follows the longest chain back from its end.
#include "count/report.h"

#include "count/system.h"

#include <stdlib.h>

typedef struct {
    uint32_t place, row;
    uint64_t work;
} Step;

static void add_rows(Summary *summary, Row **by_worker) {
    for (uint32_t rank = 0; rank < rank_count; rank++)
        for (const Seat *seat = &board->seats[rank]; seat; seat = board_next_seat(seat)) {
            const Log *log = log_of(seat);
            summary->end = later(summary->end, log_now(log));
            if (seat->thread && !log->span_count)
                continue;
            Row *row = by_worker[seat_number(seat)] = &summary->rows[summary->row_count++];
            *row = (Row){.seat = seat, .log = log};
            summary->cpu_work += log->work;
        }
}

static size_t follow_chain(Step *steps, size_t room, const Summary *summary, Row **by_worker) {
    size_t count = 0;
    uint64_t time = summary->end.time;
    for (uint32_t worker = summary->end.worker; count < room && worker < WORKERS_MAX;) {
        Row *row = by_worker[worker];
        const Span *span = row ? log_span_before(row->log, time) : NULL;
        if (!span)
            break;
        uint64_t work = smaller(span->work, time - span->start);
        row->on_chain[span - row->log->spans] = true;
        row->chain += work;
        steps[count++] = (Step){span->place, (uint32_t)(row - summary->rows), work};
        time = span->cause_time;
        worker = span->cause;
    }
    return count;
}

static int by_place_and_row(const void *a, const void *b) {
    const Step *first = a, *second = b;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    return (first->row > second->row) - (first->row < second->row);
}

// The steps from `start` on that have its place. The worker is the one with the most of them.
static Serial sum_place(const Step **start, const Step *end, const Summary *summary) {
    Serial sum = {.place = (*start)->place};
    uint64_t most = 0, of_row = 0;
    for (const Step *first = *start; *start < end && (*start)->place == sum.place; ++*start) {
        const Step *step = *start;
        of_row = step->work + (step > first && step[-1].row == step->row ? of_row : 0);
        sum.work += step->work;
        if (of_row > most) {
            most = of_row;
            sum.seat = summary->rows[step->row].seat;
        }
    }
    return sum;
}

static Serial heaviest_place(Step *steps, size_t count, const Summary *summary) {
    Serial best = {0};
    qsort(steps, count, sizeof *steps, by_place_and_row);
    for (const Step *step = steps; step < steps + count;) {
        Serial sum = sum_place(&step, steps + count, summary);
        best = sum.work > best.work ? sum : best;
    }
    return best;
}

Summary summary_of_board(void) {
    Summary summary = {.rows = system_memory(board_seat_count() * sizeof(Row))};
    Row **by_worker = system_memory(WORKERS_MAX * sizeof *by_worker);
    add_rows(&summary, by_worker);
    size_t room = (size_t)summary.row_count * SPANS_MAX;
    Step *steps = system_memory(room * sizeof *steps);
    size_t count = follow_chain(steps, room, &summary, by_worker);
    summary.serial = heaviest_place(steps, count, &summary);
    free(steps);
    free(by_worker);
    return summary;
}
