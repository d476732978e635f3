#include "reports/changes.h"

enum { WHO_WIDTH = 48 };

static const char *const words[CHANGE_COUNT] = {
    "up", "down", "newly scored", "left incomplete", "changed", "unchanged"};
static const Tone tones[CHANGE_COUNT] = {TONE_GOOD, TONE_BAD, TONE_PLAIN, TONE_PENDING};

const char *change_kind_words(ChangeKind kind) {
    return words[kind];
}

Changes changes_start(Arena *arena, size_t students) {
    return (Changes){arena, arena_alloc(arena, students * sizeof(Change)), students, 0};
}

// An edit that is still to be graded holds the stored score, so the figures are compared.
static bool has_figure(const Grade *grade) {
    return grade->complete || (grade->tests.complete && !grade->unmarked.count);
}

static double figure_or_zero(const Grade *grade) {
    return has_figure(grade) && !grade->excused ? grade->earned : 0;
}

static const char *figure_text(Arena *arena, const Grade *grade, bool names_holds) {
    Grade figure = *grade;
    figure.complete = has_figure(grade);
    return arena_format(arena, "%s%s", standing_text(arena, &figure),
                        names_holds && figure.complete && !grade->complete ? ", held" : "");
}

static ChangeKind kind_of(const Grade *before, const Grade *after) {
    if (has_figure(before) != has_figure(after))
        return has_figure(after) ? CHANGE_SCORED : CHANGE_UNSCORED;
    double gain = figure_or_zero(after) - figure_or_zero(before);
    if (gain != 0)
        return gain > 0 ? CHANGE_UP : CHANGE_DOWN;
    bool same = before->tests.verdict == after->tests.verdict && before->late == after->late &&
                before->max_score == after->max_score;
    return same ? CHANGE_NONE : CHANGE_OTHER;
}

void changes_set(Changes *changes, size_t student, const Grade *before, const Grade *after) {
    Arena *arena = changes->arena;
    Change *change = &changes->students[student];
    change->kind = kind_of(before, after);
    changes->unfinished += !after->complete;
    if (change->kind == CHANGE_NONE)
        return;
    change->id = arena_strdup(arena, before->id);
    change->name = arena_strdup(arena, before->name);
    change->who =
        terminal_fit(arena, arena_format(arena, "%s  %s", before->id, before->name), WHO_WIDTH);
    change->before = figure_text(arena, before, false);
    change->after = figure_text(arena, after, true);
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
