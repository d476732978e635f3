#include "judge/facts.h"

#include "base/units.h"
#include "model/codec.h"

enum { MAX_WARNINGS = 12 };

const json_t *facts_ranks(const ObservedRun *observed) {
    return json_object_get(observed->observation->facts, "ranks");
}

const json_t *facts_event(const json_t *rank, const char *kind) {
    size_t index;
    const json_t *event;
    json_array_foreach (json_object_get(rank, "events"), index, event)
        if (string_equal(json_get_text(event, "event"), kind))
            return event;
    return NULL;
}

static bool has_ranks(const ObservedRun *observed) {
    return observed->task->uses_mpi || observed->task->has_workers;
}

bool facts_state(const json_t *rank, const char *kind) {
    size_t index;
    const json_t *event;
    bool holds = false;
    json_array_foreach (json_object_get(rank, "events"), index, event)
        if (string_equal(facts_text(event, "event"), kind))
            holds = json_get_number(event, "amount") > 0;
    return holds;
}

const char *facts_who(Arena *arena, const ObservedRun *observed, size_t rank) {
    return has_ranks(observed) ? arena_format(arena, "rank %zu", rank) : "the program";
}

const char *facts_at(Arena *arena, const json_t *located) {
    const char *where = json_get_text(located, "where");
    return where ? arena_format(arena, " at %s", where) : "";
}

const char *facts_place(Arena *arena, const ObservedRun *observed, size_t rank, const char *where) {
    if (!where)
        return facts_who(arena, observed, rank);
    return has_ranks(observed) ? arena_format(arena, "rank %zu at %s", rank, where) : where;
}

const char *facts_text(const json_t *object, const char *key) {
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

const char *facts_limit(Arena *arena, const json_t *facts) {
    const char *limit = json_get_text(facts, "limit");
    double value = json_get_number(facts, "limit_value");
    return string_equal(limit, "timeout") ? format_duration(arena, value)
           : string_equal(limit, "processes") || string_equal(limit, "open_files")
               ? arena_format(arena, "%g", value)
               : format_size(arena, (size_t)value);
}

// Ranks that share a warning are named once, by the first of them.
static void add_warning(Strings *out, Strings *seen, Arena *arena, const ObservedRun *observed,
                        size_t rank, const json_t *event) {
    Finding warning = finding_from_json(event, true);
    const char *text =
        arena_format(arena, "%s: %s", warning.where ? warning.where : "", warning.text);
    if (out->count >= MAX_WARNINGS || strings_contain(seen, text))
        return;
    strings_add(arena, seen, text);
    *VEC_ADD(arena, out) = arena_format(
        arena, "%s: %s", facts_place(arena, observed, rank, warning.where), warning.text);
}

Strings collect_warnings(Arena *arena, const ObservedRun *observed) {
    Strings warnings = {0}, seen = {0};
    size_t number, index;
    const json_t *rank, *item;
    json_array_foreach (facts_ranks(observed), number, rank) {
        json_array_foreach (json_object_get(json_object_get(rank, "mpi"), "warnings"), index, item)
            add_warning(&warnings, &seen, arena, observed, number, item);
        json_array_foreach (json_object_get(rank, "events"), index, item)
            if (string_equal(json_get_text(item, "event"), "warning"))
                add_warning(&warnings, &seen, arena, observed, number, item);
    }
    return warnings;
}
