#include "judge/facts.h"

#include "base/text.h"
#include "base/units.h"
#include "model/codec.h"

#include <ctype.h>

enum { MOST_WARNINGS = 100 };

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

// What one or more ranks say about one place, in the words of the first.
typedef struct {
    const char *key, *text;
    size_t last_rank, others;
} Warning;

typedef struct {
    VEC(Warning) kept;
    size_t left_out;
} Warnings;

// Ranks differ in their peers, tags and counts.
static const char *key_of(Arena *arena, const Finding *finding) {
    Buf key = {0};
    buf_format(&key, "%s ", finding->where ? finding->where : "");
    for (const char *at = finding->text; at && *at; at++)
        if (!isdigit((unsigned char)*at))
            buf_add_char(&key, *at);
    return buf_finish(&key, arena);
}

static void add_warning(Warnings *all, Arena *arena, const ObservedRun *observed, size_t rank,
                        const json_t *event) {
    Finding finding = finding_from_json(event, true);
    const char *key = key_of(arena, &finding);
    const char *text = arena_format(
        arena, "%s: %s", facts_place(arena, observed, rank, finding.where), finding.text);
    VEC_EACH (warning, &all->kept) {
        bool is_anothers = warning->others || warning->last_rank != rank;
        if (!string_equal(warning->text, text) && !(is_anothers && string_equal(warning->key, key)))
            continue;
        warning->others += warning->last_rank != rank;
        warning->last_rank = rank;
        return;
    }
    if (all->kept.count < MOST_WARNINGS)
        *VEC_ADD(arena, &all->kept) = (Warning){key, text, rank, 0};
    else
        all->left_out++;
}

Strings collect_warnings(Arena *arena, const ObservedRun *observed) {
    Warnings all = {0};
    Strings texts = {0};
    size_t number, index;
    const json_t *rank, *item;
    json_array_foreach (facts_ranks(observed), number, rank) {
        json_array_foreach (json_object_get(json_object_get(rank, "mpi"), "warnings"), index, item)
            add_warning(&all, arena, observed, number, item);
        json_array_foreach (json_object_get(rank, "events"), index, item)
            if (string_equal(json_get_text(item, "event"), "warning"))
                add_warning(&all, arena, observed, number, item);
    }
    VEC_EACH (warning, &all.kept)
        *VEC_ADD(arena, &texts) =
            warning->others ? arena_format(arena, "%s (likewise on %zu more rank%s)", warning->text,
                                           warning->others, text_plural(warning->others))
                            : warning->text;
    if (all.left_out)
        *VEC_ADD(arena, &texts) = arena_format(arena, "and %zu more", all.left_out);
    return texts;
}
