#include "judge/facts.h"

#include <string.h>

// Up to this many ranks each get a line; above it, neighbours in the same place share one.
enum { LISTED_ONE_BY_ONE = 9, MAX_LINES = 32 };

typedef struct {
    const char *ranks, *where, *doing;
} Row;

// The NCCL or CUDA call that a rank is blocked in, if the last word on it is that it waits.
static const json_t *waiting_event(const json_t *rank) {
    const json_t *waiting = NULL, *event;
    size_t index;
    json_array_foreach (json_object_get(rank, "events"), index, event) {
        if (string_equal(json_get_text(event, "event"), "waiting"))
            waiting = event;
        else if (string_equal(json_get_text(event, "event"), "resumed"))
            waiting = NULL;
    }
    return waiting;
}

static Row row_of(Arena *arena, const json_t *rank) {
    const json_t *mpi = json_object_get(rank, "mpi"), *last = json_object_get(mpi, "last");
    const json_t *blocked =
        json_object_get(mpi, "in") ? json_object_get(mpi, "in") : waiting_event(rank);
    if (json_object_get(rank, "status") || json_object_get(rank, "signal"))
        return (Row){NULL, "", "had finished"};
    if (blocked)
        return (Row){NULL, facts_text(blocked, "where"), facts_text(blocked, "text")};
    const char *where = facts_text(facts_event(rank, "at"), "where");
    if (last)
        return (Row){NULL, where,
                     arena_format(arena, "outside MPI, after %s%s", facts_text(last, "text"),
                                  facts_at(arena, last))};
    return (Row){NULL, where, json_get_bool(mpi, "finalized") ? "after MPI_Finalize" : "running"};
}

static int wider(int width, const char *text) {
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

void describe_whereabouts(Buf *out, Arena *arena, const ObservedRun *observed) {
    const json_t *ranks = facts_ranks(observed);
    size_t count = json_array_size(ranks), first = 0;
    VEC(Row) rows = {0};
    int ranks_width = 0, where_width = 0;
    for (size_t number = 0; number < count; number++) {
        Row row = row_of(arena, json_array_get(ranks, number));
        Row *previous = rows.count ? &rows.items[rows.count - 1] : NULL;
        if (previous && count > LISTED_ONE_BY_ONE && string_equal(previous->where, row.where) &&
            string_equal(previous->doing, row.doing)) {
            previous->ranks = arena_format(arena, "ranks %zu-%zu", first, number);
            continue;
        }
        first = number;
        row.ranks = facts_who(arena, observed, number);
        *VEC_ADD(arena, &rows) = row;
    }
    VEC_EACH (row, &rows) {
        ranks_width = wider(ranks_width, row->ranks);
        where_width = wider(where_width, row->where);
    }
    for (size_t i = 0; i < rows.count && i < MAX_LINES; i++)
        buf_format(out, "\n%-*s  %-*s%s%s", ranks_width, rows.items[i].ranks, where_width,
                   rows.items[i].where, where_width ? "  " : "", rows.items[i].doing);
    if (rows.count > MAX_LINES)
        buf_format(out, "\n(and %zu more)", rows.count - MAX_LINES);
}
