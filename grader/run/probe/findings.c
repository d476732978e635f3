#include "probe/findings.h"

enum { FINDINGS_MAX = 16 };

Side side_of(Logged logged) {
    return (Side){logged.rank, logged.entry->function, logged.entry->site};
}

const char *logged_name(const Comparison *comparison, Logged logged) {
    return function_name(&comparison->matcher->records->ranks[logged.rank], logged.entry->function);
}

// Ranks number their sites differently, so calls are told apart by their frames.
static bool is_same_call(const Records *records, Side one, Side other) {
    if (one.rank < 0 || other.rank < 0)
        return one.rank == other.rank;
    const Frames *a = frames_at(&records->ranks[one.rank], one.site),
                 *b = frames_at(&records->ranks[other.rank], other.site);
    return a && b ? !memcmp(a, b, sizeof *a) : a == b;
}

LogFinding *finding_add(Comparison *comparison, Severity severity, Side first, Side second,
                        const char *format, ...) {
    const Records *records = comparison->matcher->records;
    size_t alike = 0;
    comparison->matcher->steps += 1000;
    VEC_EACH (known, &comparison->findings)
        if (known->severity == severity &&
            (++alike == FINDINGS_MAX || (is_same_call(records, known->sides[0], first) &&
                                         is_same_call(records, known->sides[1], second))))
            return NULL;
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    LogFinding *finding = VEC_ADD(comparison->arena, &comparison->findings);
    *finding = (LogFinding){.severity = severity,
                            .text = buf_finish(&text, comparison->arena),
                            .sides = {first, second}};
    return finding;
}

LoggedList logged_in(Comparison *comparison, LogKind kind, Role first, Role last) {
    const Records *records = comparison->matcher->records;
    LoggedList list = {0};
    for (int rank = 0; rank < records->count; rank++) {
        const LogEntry *log = records->ranks[rank].logs[kind];
        for (uint32_t i = 0; i < records->ranks[rank].header.log_counts[kind]; i++)
            if (log[i].role >= first && log[i].role <= last)
                *VEC_ADD(comparison->arena, &list) = (Logged){rank, &log[i]};
    }
    return list;
}

static int compare_logged(const void *left, const void *right) {
    const Logged *a = left, *b = right;
    if (a->entry->communicator != b->entry->communicator)
        return a->entry->communicator < b->entry->communicator ? -1 : 1;
    if (a->entry->number != b->entry->number)
        return a->entry->number < b->entry->number ? -1 : 1;
    return a->rank != b->rank ? a->rank - b->rank : (a->entry > b->entry) - (a->entry < b->entry);
}

void logged_sort(LoggedList *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_logged);
}

size_t logged_group(const LoggedList *list, size_t start) {
    const LogEntry *first = list->items[start].entry;
    size_t end = start;
    while (end < list->count && list->items[end].entry->communicator == first->communicator &&
           list->items[end].entry->number == first->number)
        end++;
    return end - start;
}

bool records_are_whole(const Records *records, unsigned gaps) {
    for (int rank = 0; rank < records->count; rank++)
        if (records->ranks[rank].state != RECORD_SOUND || records->ranks[rank].header.gaps & gaps)
            return false;
    return true;
}

LogFindings findings_of_collectives(Arena *arena, CallMatcher *matcher) {
    Comparison comparison = {.arena = arena, .matcher = matcher};
    if (records_are_whole(matcher->records, GAP_MESSAGES))
        compare_collectives(&comparison);
    return comparison.findings;
}

LogFindings findings_of_run(Arena *arena, CallMatcher *matcher) {
    Comparison comparison = {.arena = arena, .matcher = matcher};
    if (records_are_whole(matcher->records, GAP_MESSAGES))
        compare_collectives(&comparison);
    if (records_are_whole(matcher->records, GAP_MESSAGES | GAP_ORDER)) {
        compare_messages(&comparison);
        compare_accesses(&comparison);
    }
    if (records_are_whole(matcher->records, GAP_MESSAGES | GAP_ORDER | GAP_CHOICES))
        replay_meetings(&comparison);
    return comparison.findings;
}

const LogFinding *find_mismatch_before(const LogFindings *findings, const Operation *collective) {
    VEC_EACH (finding, findings)
        if (finding->number && finding->communicator == collective->communicator &&
            collective->number - finding->number < RECORD_HISTORY)
            return finding;
    return NULL;
}
