#include "probe/wording.h"

enum { RUNS_SHOWN = 8 };

static void describe_peer(Buf *out, const Operation *operation) {
    buf_add_text(out, operation->kind == OPERATION_SEND ? " to " : " from ");
    if (operation->peer == PEER_ANY)
        buf_add_text(out, "any rank");
    else if (operation->local_peer == PEER_NONE)
        buf_add_text(out, "MPI_PROC_NULL");
    else
        buf_format(out, "rank %d",
                   operation->peer == PEER_NONE ? operation->local_peer : operation->peer);
    if (operation->peer >= 0 && operation->peer != operation->local_peer)
        buf_format(out, " (%d in its communicator)", operation->local_peer);
    if (operation->tag == TAG_ANY && operation->kind != OPERATION_SEND)
        buf_add_text(out, ", any tag");
    else
        buf_format(out, ", tag %d", operation->tag);
}

static void describe_details(Buf *out, const Operation *operation) {
    if (operation->kind == OPERATION_LOCK && operation->peer >= 0)
        buf_format(out, " of rank %d's window", operation->peer);
    else if (operation->kind < OPERATION_COLLECTIVE)
        describe_peer(out, operation);
    else if (operation->kind == OPERATION_COLLECTIVE && operation->local_peer != ROOT_NONE)
        buf_format(out, " with root %d", operation->local_peer);
}

void describe_operation(Buf *out, const RankRecord *record, const Operation *operation) {
    buf_add_text(out, function_name(record, operation->function));
    describe_details(out, operation);
}

void describe_call(Buf *out, const RankRecord *record, const RecordCall *call) {
    buf_add_text(out, function_name(record, call->function));
    for (uint32_t i = 0; i < call->operation_count; i++) {
        const Operation *operation = &call->operations[i];
        if (operation->function == call->function) {
            buf_add_text(out, i ? " and" : "");
            describe_details(out, operation);
        } else {
            buf_add_text(out, " for ");
            describe_operation(out, record, operation);
        }
    }
}

typedef struct {
    int first, last;
} RankRange;

int describe_ranks(Buf *out, const bool *chosen, int count) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC(RankRange) runs = {0};
    int total = 0;
    for (int first = 0; first < count; first++) {
        if (!chosen[first])
            continue;
        int last = first;
        while (last + 1 < count && chosen[last + 1])
            last++;
        last = last - first < 2 ? first : last;
        *VEC_ADD(&arena, &runs) = (RankRange){first, last};
        total += last - first + 1;
        first = last;
    }
    buf_add_text(out, total == 1 ? "rank " : "ranks ");
    for (size_t i = 0; i < runs.count && i < RUNS_SHOWN; i++) {
        buf_format(out, "%s%d",
                   !i                    ? ""
                   : i + 1 == runs.count ? " and "
                                         : ", ",
                   runs.items[i].first);
        if (runs.items[i].last > runs.items[i].first)
            buf_format(out, "-%d", runs.items[i].last);
    }
    buf_add_text(out, runs.count > RUNS_SHOWN ? " and others" : "");
    return total;
}

void describe_disagreement(Buf *out, const Records *records, const Disagreement *found) {
    int low = found->ranks[0] > found->ranks[1], high = !low;
    const char *name =
        function_name(&records->ranks[found->ranks[low]], found->calls[low].function);
    if (found->calls[low].function == found->calls[high].function)
        buf_format(out, "rank %d calls %s with root %d, but rank %d with root %d",
                   found->ranks[low], name, found->calls[low].root, found->ranks[high],
                   found->calls[high].root);
    else
        buf_format(out,
                   "rank %d calls %s where rank %d calls %s; all ranks of a communicator must call "
                   "the same collectives in the same order",
                   found->ranks[low], name, found->ranks[high],
                   function_name(&records->ranks[found->ranks[high]], found->calls[high].function));
}

const char *advice_for_request(const Operation *request) {
    return request->flags & OPERATION_OVERWRITTEN
               ? "a later call overwrote its request, so give each its own and wait for all"
               : "call MPI_Wait before its buffer is used, and before MPI_Finalize";
}
