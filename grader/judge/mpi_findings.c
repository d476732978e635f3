// What the MPI probe has found: in one rank, as that rank's events; between ranks, as "findings".
#include "judge/facts.h"

enum { ERRORS_SHOWN = 3, PLACES_MAX = 12 };

typedef struct {
    Arena *arena;
    const ObservedRun *observed;
    MpiFindings found;
    Strings places, error_places; // of what has been said
} Collector;

typedef struct {
    const char *kind;
    const char *place, *other_place; // by which it is known from those of other ranks
    const char *lines, *one_line;
} Worded;

static Worded word_event(const Collector *collector, size_t rank, const json_t *event) {
    Arena *arena = collector->arena;
    const json_t *other = json_object_get(event, "other");
    const char *where = json_get_text(event, "where"), *other_where = json_get_text(other, "where");
    const char *line =
        arena_format(arena, "%s: %s", facts_place(arena, collector->observed, rank, where),
                     facts_text(event, "text"));
    Worded worded = {facts_text(event, "event"), facts_text(event, "where"), "", line, line};
    if (!other_where)
        return worded;
    worded.lines = arena_format(arena, "%s\n%s: %s", line,
                                facts_place(arena, collector->observed, rank, other_where),
                                facts_text(other, "text"));
    worded.one_line =
        arena_format(arena, "%s (%s is at %s)", line, facts_text(other, "text"), other_where);
    return worded;
}

static const char *place_of_side(Arena *arena, const ObservedRun *observed, const json_t *side) {
    return facts_place(arena, observed, (size_t)json_get_integer(side, "rank"),
                       json_get_text(side, "where"));
}

void describe_sides(Buf *out, Arena *arena, const ObservedRun *observed, const json_t *finding) {
    size_t index;
    const json_t *side;
    json_array_foreach (json_object_get(finding, "sides"), index, side)
        buf_format(out, "\n%s: %s", place_of_side(arena, observed, side), facts_text(side, "text"));
}

static Worded word_finding(const Collector *collector, const json_t *finding) {
    Arena *arena = collector->arena;
    const json_t *sides = json_object_get(finding, "sides");
    const json_t *first = json_array_get(sides, 0), *second = json_array_get(sides, 1);
    Buf lines = {0};
    buf_add_text(&lines, facts_text(finding, "text"));
    describe_sides(&lines, arena, collector->observed, finding);
    return (Worded){facts_text(finding, "event"), facts_text(first, "where"),
                    facts_text(second, "where"), buf_finish(&lines, arena),
                    arena_format(arena, "%s (%s%s%s)", facts_text(finding, "text"),
                                 place_of_side(arena, collector->observed, first),
                                 second ? ", " : "",
                                 second ? place_of_side(arena, collector->observed, second) : "")};
}

static void take(Collector *collector, Worded worded) {
    Arena *arena = collector->arena;
    MpiFindings *found = &collector->found;
    if (string_equal(worded.kind, "hint")) {
        found->hint = found->hint ? found->hint : worded.lines;
        return;
    }
    bool is_error = string_equal(worded.kind, "misuse");
    const char *places = arena_format(arena, "%s %s", worded.place, worded.other_place);
    if (collector->places.count == PLACES_MAX || strings_contain(&collector->places, places) ||
        (!is_error && strings_contain(&collector->error_places, worded.place)))
        return;
    strings_add(arena, &collector->places, places);
    if (is_error)
        strings_add(arena, &collector->error_places, worded.place);
    bool is_unproven = string_equal(worded.kind, "unproven");
    found->has_unproven |= is_unproven;
    if (is_error && !collector->observed->run->mpi_errors_are_notes) {
        if (found->errors.count < ERRORS_SHOWN)
            strings_add(arena, &found->errors, worded.lines);
        return;
    }
    bool is_remark = string_equal(worded.kind, "remark");
    strings_add(arena, is_remark || is_unproven ? &found->remarks : &found->warnings,
                worded.one_line);
    if (!found->suspicion && !is_remark && !string_equal(worded.kind, "untidy"))
        found->suspicion = worded.lines;
}

// What is only doubtful in the task's own code is not the student's to mend.
static bool concerns_student(const json_t *item) {
    const json_t *sides = json_object_get(item, "sides");
    const json_t *places[] = {item, json_array_get(sides, 0), json_array_get(sides, 1)};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (string_equal(json_get_text(places[i], "by"), "student"))
            return true;
    return string_equal(json_get_text(item, "event"), "misuse");
}

static void take_all(Collector *collector, const char *kind) {
    size_t number, index;
    const json_t *rank, *item;
    json_array_foreach (json_object_get(collector->observed->observation->facts, "findings"), index,
                        item)
        if (string_equal(json_get_text(item, "event"), kind) && concerns_student(item))
            take(collector, word_finding(collector, item));
    json_array_foreach (facts_ranks(collector->observed), number, rank) {
        json_array_foreach (json_object_get(rank, "events"), index, item) {
            if (string_equal(json_get_text(item, "event"), kind) && concerns_student(item))
                take(collector, word_event(collector, number, item));
        }
    }
}

MpiFindings collect_mpi_findings(Arena *arena, const ObservedRun *observed) {
    Collector collector = {.arena = arena, .observed = observed};
    take_all(&collector, "misuse");
    take_all(&collector, "unproven");
    take_all(&collector, "suspect");
    take_all(&collector, "untidy");
    take_all(&collector, "remark");
    take_all(&collector, "hint");
    return collector.found;
}
