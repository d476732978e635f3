#include "count-mpi/patterns.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LINES_MAX = 128,
    // In units of work: about a microsecond for a message, and some gigabytes a second.
    MESSAGE_COST = 2000,
    BYTES_FOR_A_UNIT = 2,
    TINY_BYTES = 64,
    SHORTEST_BURST = 8,
    FEW_TINY = 100,
    FEWEST_RANKS = 4,
    LEAST_COST = 2 * MESSAGE_COST,
    TEXT_SIZE = 400,
};

typedef enum { BY_BCAST, BY_SCATTER, BY_GATHER } Replacement;

// A line of the student's that sends, or one that receives.
typedef struct {
    const void *place;
    bool receives;
    const void *buffer; // of its last call
    uint64_t waits;     // how often the rank had waited by then

    uint64_t burst; // tiny messages since the rank last waited
    uint64_t tiny, needless, tiny_bytes;
    bool is_collective;

    int peer, peers; // the last, and how many it has had in rising order
    bool has_one_buffer;
    int ranks;
    uint64_t round_cost;
    Replacement replacement;
} Line;

static CountGuard guard;
static Line lines[LINES_MAX];
static _Atomic uint64_t waits;
static bool serves_any_source;

// With the guard, unless it is NULL.
static Line *open_line(const Call *call, bool receives) {
    if (!call->count.place)
        return NULL;
    pargrade_count_lock(&guard);
    for (Line *line = lines; line < lines + LINES_MAX; line++) {
        if (!line->place)
            *line = (Line){.place = call->count.place, .receives = receives};
        if (line->place == call->count.place && line->receives == receives)
            return line;
    }
    pargrade_count_unlock(&guard);
    return NULL;
}

static int tree_depth(int ranks) {
    int depth = 0;
    while (1 << depth < ranks)
        depth++;
    return depth;
}

// A round has one call for each other rank. A library's tree would take fewer steps.
static void note_peer(Line *line, const Comm *comm, const Transfer *t, uint64_t bytes) {
    bool goes_on = line->peers && t->peer > line->peer;
    line->peers = goes_on ? line->peers + 1 : 1;
    line->has_one_buffer = !goes_on || (line->has_one_buffer && line->buffer == t->buffer);
    line->peer = t->peer;
    line->buffer = t->buffer;
    if (comm->size < FEWEST_RANKS || line->peers != comm->size - 1)
        return;
    line->ranks = comm->size;
    line->replacement = line->receives ? BY_GATHER : line->has_one_buffer ? BY_BCAST : BY_SCATTER;
    uint64_t step = MESSAGE_COST + (line->replacement == BY_BCAST ? bytes / BYTES_FOR_A_UNIT : 0);
    line->round_cost += (uint64_t)(line->peers - tree_depth(comm->size)) * step;
}

static void note_tiny(Line *line, bool could_be_joined, uint64_t bytes) {
    line->tiny++;
    line->tiny_bytes = larger(line->tiny_bytes, bytes);
    line->needless += could_be_joined;
}

void patterns_note_send(const Call *call, const Comm *comm, const Transfer *send, uint64_t bytes) {
    Line *line = open_line(call, false);
    if (!line)
        return;
    note_peer(line, comm, send, bytes);
    line->burst = line->waits == waits ? line->burst + 1 : 1;
    line->waits = waits;
    if (bytes <= TINY_BYTES)
        note_tiny(line, line->burst > larger(SHORTEST_BURST, (uint64_t)comm->size), bytes);
    pargrade_count_unlock(&guard);
}

void patterns_note_receive(const Call *call, const Comm *comm, const Transfer *receive) {
    serves_any_source = serves_any_source || receive->peer == MPI_ANY_SOURCE;
    Line *line = receive->peer >= 0 ? open_line(call, true) : NULL;
    if (!line)
        return;
    note_peer(line, comm, receive, 0);
    pargrade_count_unlock(&guard);
}

// One that goes through an array, and not one for each step of a method.
void patterns_note_collective(const Call *call, const void *buffer, uint64_t bytes) {
    Line *line = buffer && bytes && bytes <= TINY_BYTES ? open_line(call, false) : NULL;
    if (!line)
        return;
    line->is_collective = true;
    note_tiny(line,
              line->waits + 1 == waits && (uintptr_t)buffer == (uintptr_t)line->buffer + bytes,
              bytes);
    line->waits = waits;
    line->buffer = buffer;
    pargrade_count_unlock(&guard);
}

void patterns_note_wait(void) {
    waits++;
}

static void advise_on_tiny(const Line *line) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text,
             "Rank %d makes %" PRIu64 " %s of at most %" PRIu64
             " bytes here, and each costs as much "
             "as some thousand instructions. Put the values into an array, and send that at once.",
             world_rank, line->tiny, line->is_collective ? "collective calls" : "sends",
             line->tiny_bytes);
    pargrade_count_advise_cost("tiny_messages", text, line->needless * MESSAGE_COST, line->place);
}

static void advise_on_rounds(const Line *line) {
    static const char *const deeds[] = {"sends one buffer to", "sends a piece to", "receives from"};
    static const char *const calls[] = {"MPI_Bcast, or MPI_Scatterv for pieces that differ,",
                                        "MPI_Scatter or MPI_Scatterv",
                                        "MPI_Gather, MPI_Gatherv or MPI_Reduce"};
    char text[TEXT_SIZE];
    snprintf(text, sizeof text,
             "Rank %d %s each of the other %d ranks here, one after the other. %s does that in one "
             "call, which the library can spread over the ranks.",
             world_rank, deeds[line->replacement], line->ranks - 1, calls[line->replacement]);
    pargrade_count_advise_cost("handmade_collective", text, line->round_cost, line->place);
}

// A master deals out the first pieces, and tells all to stop, in rounds that are no collectives.
void patterns_advise(void) {
    for (const Line *line = lines; line < lines + LINES_MAX && line->place; line++)
        if (line->needless >= FEW_TINY)
            advise_on_tiny(line);
        else if (line->round_cost >= LEAST_COST && !serves_any_source)
            advise_on_rounds(line);
}
