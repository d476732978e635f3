// Holds each one-sided access against its own data, the target's window, and the other accesses
// between the same two fences.
#include "probe/findings.h"

#include <inttypes.h>

typedef struct {
    Logged logged;
    uint64_t start, end; // in the target's window
} Access;

static void compare_with_origin(Comparison *comparison, Logged access) {
    const LogEntry *log = comparison->matcher->records->ranks[access.rank].logs[LOG_COLLECTIVES];
    if (access.entry == log || access.entry[-1].role != ROLE_ORIGIN)
        return;
    Data origin = data_of(comparison, (Logged){access.rank, access.entry - 1}),
         target = data_of(comparison, access);
    Likeness likeness = data_compare(origin, target);
    if (!origin.type || !target.type)
        return;
    bool is_cut =
        access.entry->role == ROLE_GET ? target.bytes > origin.bytes : origin.bytes > target.bytes;
    if (is_cut || likeness != TYPES_AGREE)
        finding_add(comparison, is_cut || likeness == TYPES_DIFFER, side_of(access),
                    (Side){.rank = -1}, "rank %d's %s has %s at the origin, but %s at the target",
                    access.rank, logged_name(comparison, access),
                    data_words(comparison->arena, origin), data_words(comparison->arena, target));
}

static const Logged *window_of(Comparison *comparison, const LoggedList *windows,
                               const LogEntry *access) {
    comparison->matcher->steps += windows->count;
    VEC_EACH (window, windows)
        if (window->rank == access->peer && window->entry->communicator == access->communicator)
            return window;
    return NULL;
}

// False if its bytes are not known, or are not in the window.
static bool place_access(Access *out, Comparison *comparison, const LoggedList *windows,
                         Logged access) {
    const Logged *window = window_of(comparison, windows, access.entry);
    Data data = data_of(comparison, access);
    out->logged = access;
    if (!window || !data.type || !data.bytes || access.entry->room == ROOM_UNKNOWN ||
        __builtin_mul_overflow(access.entry->room, window->entry->tag, &out->start) ||
        __builtin_add_overflow(out->start, data.bytes, &out->end))
        return false;
    if (out->end <= window->entry->count)
        return true;
    finding_add(comparison, true, side_of(access), side_of(*window),
                "rank %d's %s reaches bytes %" PRIu64 " to %" PRIu64 " of rank %d's window, which "
                "has only %" PRIu64,
                access.rank, logged_name(comparison, access), out->start, out->end - 1,
                window->rank, window->entry->count);
    return false;
}

// Two puts may well write the same value.
static void compare_overlap(Comparison *comparison, const Access *one, const Access *other) {
    const LogEntry *a = one->logged.entry, *b = other->logged.entry;
    if (a->peer != b->peer || one->start >= other->end || other->start >= one->end ||
        (a->role == b->role && a->role != ROLE_PUT))
        return;
    finding_add(comparison, a->role != b->role, side_of(one->logged), side_of(other->logged),
                "rank %d's %s and rank %d's %s reach the same bytes of rank %d's window in one "
                "epoch, so either may come first; put a fence between them",
                one->logged.rank, logged_name(comparison, one->logged), other->logged.rank,
                logged_name(comparison, other->logged), a->peer);
}

static void compare_epoch(Comparison *comparison, const LoggedList *windows, const Logged *group,
                          size_t count) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC(Access) fenced = {0};
    for (size_t i = 0; i < count && !matcher_is_spent(comparison->matcher); i++) {
        Access access;
        compare_with_origin(comparison, group[i]);
        if (!place_access(&access, comparison, windows, group[i]) || !group[i].entry->tag)
            continue;
        comparison->matcher->steps += 8 * fenced.count;
        VEC_EACH (earlier, &fenced)
            compare_overlap(comparison, earlier, &access);
        *VEC_ADD(&arena, &fenced) = access;
    }
}

void compare_accesses(Comparison *comparison) {
    LoggedList windows = logged_in(comparison, LOG_COLLECTIVES, ROLE_WINDOW, ROLE_WINDOW);
    LoggedList list = logged_in(comparison, LOG_COLLECTIVES, ROLE_PUT, ROLE_ACCUMULATE);
    logged_sort(&list);
    for (size_t start = 0, count; start < list.count; start += count) {
        count = logged_group(&list, start);
        compare_epoch(comparison, &windows, &list.items[start], count);
    }
}
