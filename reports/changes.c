#include "reports/changes.h"

#include "judge/result.h"

enum { WHO_WIDTH = 48 };

static const char *const words[CHANGE_COUNT] = {"up",        "down",    "newly scored",
                                                "left open", "changed", "unchanged"};
static const Tone tones[CHANGE_COUNT] = {TONE_GOOD, TONE_BAD, TONE_PLAIN, TONE_OPEN};

void changes_init(Changes *changes, size_t students) {
    *changes = (Changes){.count = students};
    changes->students = arena_alloc(&changes->arena, students * sizeof *changes->students);
}

void changes_dispose(Changes *changes) {
    arena_dispose(&changes->arena);
}

static ChangeKind kind_of(const json_t *before, const json_t *after) {
    if (result_is_complete(before) != result_is_complete(after))
        return result_is_complete(after) ? CHANGE_SETTLED : CHANGE_OPENED;
    double gain = json_get_number(after, "score") - json_get_number(before, "score");
    if (gain != 0)
        return gain > 0 ? CHANGE_UP : CHANGE_DOWN;
    bool same = result_verdict(before) == result_verdict(after) &&
                json_get_bool(before, "late") == json_get_bool(after, "late") &&
                json_get_number(before, "max_score") == json_get_number(after, "max_score");
    return same ? CHANGE_NONE : CHANGE_OTHER;
}

void changes_set(Changes *changes, size_t student, const json_t *before, const json_t *after) {
    Arena *arena = &changes->arena;
    Change *change = &changes->students[student];
    change->kind = kind_of(before, after);
    changes->unfinished += !result_is_complete(after) || json_get_bool(after, "provisional") ||
                           json_get_bool(after, "stale");
    if (change->kind == CHANGE_NONE)
        return;
    change->who = terminal_fit(
        arena,
        arena_format(arena, "%s  %s", json_get_text(before, "id"), json_get_text(before, "name")),
        WHO_WIDTH);
    change->before = standing_text(arena, before);
    change->after = standing_text(arena, after);
}

static size_t wider(size_t width, const char *text) {
    return text && terminal_width_of(text) > width ? terminal_width_of(text) : width;
}

void changes_write(const Terminal *terminal, const Changes *changes) {
    size_t tally[CHANGE_COUNT] = {0}, kind_width = 0, who_width = 0, before_width = 0;
    const Change *end = changes->students + changes->count;
    for (const Change *change = changes->students; change < end; change++) {
        tally[change->kind]++;
        kind_width = wider(kind_width, change->who ? words[change->kind] : NULL);
        who_width = wider(who_width, change->who);
        before_width = wider(before_width, change->before);
    }
    for (int kind = 0; kind < CHANGE_NONE; kind++) {
        for (const Change *change = changes->students; change < end; change++) {
            if (change->kind != (ChangeKind)kind)
                continue;
            terminal_write_cell(terminal, tones[kind], words[kind], kind_width);
            terminal_write_cell(terminal, TONE_PLAIN, change->who, who_width);
            terminal_write_cell(terminal, TONE_PLAIN, change->before, before_width);
            fprintf(terminal->stream, "->  %s\n", change->after);
        }
    }
    fputs(tally[CHANGE_NONE] < changes->count ? "\n" : "", terminal->stream);
    for (int kind = 0; kind < CHANGE_NONE; kind++)
        if (tally[kind] || kind <= CHANGE_DOWN)
            fprintf(terminal->stream, "%zu %s, ", tally[kind], words[kind]);
    fprintf(terminal->stream,
            "%zu unchanged. No result was changed; `grade` without --preview "
            "applies this.\n",
            tally[CHANGE_NONE]);
}
