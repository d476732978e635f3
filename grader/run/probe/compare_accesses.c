// Holds each one-sided access against its own data, the target's window, and the other accesses
// of the same epoch.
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
    bool fetches = access.entry->role != ROLE_PUT && access.entry->role != ROLE_ACCUMULATE;
    bool is_cut = fetches ? target.bytes > origin.bytes : origin.bytes > target.bytes;
    if (is_cut || likeness != TYPES_AGREE)
        finding_add(comparison,
                    is_cut || likeness == TYPES_DIFFER ? SEVERITY_ERROR : SEVERITY_UNTIDY,
                    side_of(access), (Side){.rank = -1},
                    "rank %d's %s has %s at the origin, but %s at the target", access.rank,
                    logged_name(comparison, access), data_words(comparison->arena, origin),
                    data_words(comparison->arena, target));
}

static const Logged *window_of(Comparison *comparison, const LoggedList *windows,
                               const LogEntry *access) {
    comparison->matcher->steps += windows->count;
    VEC_EACH (window, windows)
        if (window->rank == access->peer && window->entry->communicator == access->communicator)
            return window;
    return NULL;
}

// A window may hold data of several types.
static void compare_with_window(Comparison *comparison, const Access *access, Logged window) {
    Arena *arena = comparison->arena;
    Logged logged = access->logged;
    Data data = data_of(comparison, logged), held = data_of(comparison, window);
    if (data.type->run_count == 1 &&
        access->start % element_facts(data.type->runs[0].element)->size)
        finding_add(comparison, SEVERITY_SUSPECT, side_of(logged), side_of(window),
                    "rank %d's %s of %s starts at byte %" PRIu64 " of rank %d's window, whose "
                    "displacements count in units of %d",
                    logged.rank, logged_name(comparison, logged), data_type_words(arena, data),
                    access->start, window.rank, window.entry->tag);
    else if (data_compare(data, held) == TYPES_DIFFER)
        finding_add(comparison, SEVERITY_SUSPECT, side_of(logged), side_of(window),
                    "rank %d's %s has %s at the target, but rank %d's window holds %s", logged.rank,
                    logged_name(comparison, logged), data_type_words(arena, data), window.rank,
                    data_type_words(arena, held));
}

// False if its bytes are not known, or are not in the window.
static bool place_access(Access *out, Comparison *comparison, const LoggedList *windows,
                         Logged access) {
    const Logged *window = window_of(comparison, windows, access.entry);
    Data data = data_of(comparison, access);
    *out = (Access){access, access.entry->room, access.entry->room + 1};
    if (access.entry->role >= ROLE_WRITE)
        return true;
    if (!window || !data.type || !data.bytes || access.entry->room == ROOM_UNKNOWN ||
        __builtin_mul_overflow(access.entry->room, window->entry->tag, &out->start) ||
        __builtin_add_overflow(out->start, data.bytes, &out->end))
        return false;
    bool is_short = window->entry->room < window->entry->count;
    uint64_t size = is_short ? window->entry->room : window->entry->count;
    if (out->end <= size) {
        compare_with_window(comparison, out, *window);
        return true;
    }
    finding_add(comparison, SEVERITY_ERROR, side_of(access), side_of(*window),
                "rank %d's %s reaches bytes %" PRIu64 " to %" PRIu64
                " of rank %d's window, %s only %" PRIu64,
                access.rank, logged_name(comparison, access), out->start, out->end - 1,
                window->rank, is_short ? "whose buffer has" : "which has", size);
    return false;
}

static bool changes(const LogEntry *access) {
    return access->role == ROLE_PUT || access->role == ROLE_ACCUMULATE ||
           access->role == ROLE_EXCHANGE || access->role == ROLE_WRITE;
}

static bool is_atomic(const LogEntry *access) {
    return access->role >= ROLE_ACCUMULATE && access->role <= ROLE_FETCH;
}

// What a rank does to its own window is over at once, and the other may have been told of it.
static bool may_follow(Logged access, Logged touch) {
    return touch.entry->role >= ROLE_WRITE &&
           (access.rank == touch.rank || access.entry->has_heard);
}

static bool conflict(const Access *one, const Access *other) {
    const LogEntry *a = one->logged.entry, *b = other->logged.entry;
    return a->peer == b->peer && a->tag == b->tag && one->start < other->end &&
           other->start < one->end && (changes(a) || changes(b)) &&
           !(is_atomic(a) && is_atomic(b)) && !may_follow(one->logged, other->logged) &&
           !may_follow(other->logged, one->logged);
}

// Two puts may well write the same value, and under locks a stale one may do.
static Severity severity_of(const LogEntry *a, const LogEntry *b) {
    if (a->tag != EPOCH_FENCE || a->role == b->role)
        return SEVERITY_SUSPECT;
    return a->role == ROLE_UNPROVEN_READ || b->role == ROLE_UNPROVEN_READ ? SEVERITY_UNPROVEN
                                                                          : SEVERITY_ERROR;
}

static void compare_overlap(Comparison *comparison, const Access *one, const Access *other) {
    const LogEntry *a = one->logged.entry;
    if (conflict(one, other))
        finding_add(comparison, severity_of(a, other->logged.entry), side_of(one->logged),
                    side_of(other->logged),
                    "rank %d's %s and rank %d's %s reach the same bytes of rank %d's window in one "
                    "epoch, so either may come first; %s",
                    one->logged.rank, logged_name(comparison, one->logged), other->logged.rank,
                    logged_name(comparison, other->logged), a->peer,
                    a->tag == EPOCH_FENCE ? "put a fence between them"
                                          : "give each an exclusive lock, or order them");
}

static void compare_epoch(Comparison *comparison, const LoggedList *windows, const Logged *group,
                          size_t count) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC(Access) known = {0};
    for (size_t i = 0; i < count && !matcher_is_spent(comparison->matcher); i++) {
        Access access;
        compare_with_origin(comparison, group[i]);
        if (!place_access(&access, comparison, windows, group[i]) ||
            group[i].entry->tag == EPOCH_UNKNOWN)
            continue;
        comparison->matcher->steps += 8 * known.count;
        VEC_EACH (earlier, &known)
            compare_overlap(comparison, earlier, &access);
        *VEC_ADD(&arena, &known) = access;
    }
}

void compare_accesses(Comparison *comparison) {
    LoggedList windows = logged_in(comparison, LOG_COLLECTIVES, ROLE_WINDOW, ROLE_WINDOW);
    LoggedList list = logged_in(comparison, LOG_COLLECTIVES, ROLE_PUT, ROLE_UNPROVEN_READ);
    logged_sort(&list);
    for (size_t start = 0, count; start < list.count; start += count) {
        count = logged_group(&list, start);
        compare_epoch(comparison, &windows, &list.items[start], count);
    }
}
