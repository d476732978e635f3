#include "grades/visibility.h"

#include "base/path.h"

#include <string.h>

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    Buf out = {0};
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old)) {
        buf_add(&out, (Bytes){text, (size_t)(at - text)});
        buf_add_text(&out, new);
    }
    buf_add_text(&out, text);
    return buf_finish(&out, arena);
}

// Leaves of each absolute path its last step.
static const char *without_folders(Arena *arena, const char *text) {
    Buf out = {0};
    while (*text) {
        size_t length = strcspn(text, " \n\"'(");
        const char *word = arena_copy(arena, text, length);
        bool is_path = word[0] == '/' || string_starts_with(word, "file:");
        buf_format(&out, "%s%s%.1s", is_path ? ".../" : "", is_path ? path_name(word) : word,
                   text + length);
        text += length + (text[length] != '\0');
    }
    return buf_finish(&out, arena);
}

// The known ones are taken out first, because they may have spaces in them.
static const char *without_paths(Arena *arena, const Places *places, const char *text,
                                 bool is_about_machine) {
    const char *known[] = {places->hand_in, places->course, places->former_course};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i] && known[i][0] == '/' && strchr(known[i] + 1, '/'))
            text = replaced(arena, text, known[i], i ? "..." : "your hand-in");
    return is_about_machine ? without_folders(arena, text) : text;
}

// An internal error may quote the task's secret files, and is nothing for a student to mend.
static const char *clean_message(Arena *arena, const Places *places, const Result *result,
                                 Verdict verdict, const char *message) {
    if (verdict == VERDICT_INTERNAL_ERROR)
        return "This could not be graded yet. It is not counted against you, and the staff can see "
               "why.";
    return without_paths(arena, places, message,
                         verdict == VERDICT_MISSING || verdict == VERDICT_SKIPPED ||
                             result->unsandboxed);
}

static Result clean_result(Arena *arena, const Result *result, Secrecy secrecy,
                           const Places *places) {
    Result shown = result_without_hidden(arena, result, secrecy);
    shown.message = clean_message(arena, places, result, shown.verdict, shown.message);
    VEC_EACH (run, &shown.runs)
        run->message = clean_message(arena, places, result, run->verdict, run->message);
    return shown;
}

// The tests, and the rubric's items that have a mark, and the comments, which are the whole team's.
// It names what is kept, so that a field which grades gain later stays private.
static Grade teams_grade(Arena *arena, const Grade *own) {
    const Receipt *receipt = &own->receipt;
    Grade shared = {.id = own->team,
                    .name = "",
                    .tests = own->tests,
                    .comments = own->comments,
                    .receipt = {.commit = receipt->commit,
                                .picked = receipt->picked,
                                .was_sent = receipt->was_sent,
                                .first_seen = receipt->first_seen}};
    VEC_EACH (line, &own->breakdown) {
        if (line->kind != LINE_TESTS && line->kind != LINE_DEDUCTION &&
            !(line->kind == LINE_RUBRIC && line->decision))
            continue;
        *VEC_ADD(arena, &shared.breakdown) = *line;
        shared.earned = points_rounded(shared.earned + line->points);
        shared.max_score = points_rounded(shared.max_score + line->max_points);
    }
    VEC_EACH (hold, &own->holds)
        if (hold->kind != HOLD_UNMARKED && hold->kind != HOLD_LATENESS &&
            hold->kind != HOLD_ADJUSTMENT)
            *VEC_ADD(arena, &shared.holds) = *hold;
    shared.complete = own->tests.complete && !shared.holds.count;
    notes_add(&shared.notes, arena, NOTE_PLAIN,
              "these are the points of the team's work, before lateness and whatever concerns one "
              "member; each member's own score may differ");
    return shared;
}

StudentView student_view(Arena *arena, const Grade *grade, Secrecy secrecy, const Places *places,
                         bool for_team) {
    Grade whole = for_team ? teams_grade(arena, grade) : *grade, shown = whole;
    shown.tests = clean_result(arena, &whole.tests, secrecy, places);
    shown.notes = (Notes){0};
    VEC_EACH (note, &whole.notes)
        notes_add(&shown.notes, arena, note->kind, "%s",
                  without_paths(arena, places, note->student_text ? note->student_text : note->text,
                                true));
    shown.breakdown = (ScoreLines){0};
    // The steps would add up to the score that is held. A mark stands by itself.
    VEC_EACH (line, &whole.breakdown)
        if (whole.complete || line->kind == LINE_RUBRIC)
            *VEC_ADD(arena, &shown.breakdown) = *line;
    VEC_EACH (line, &shown.breakdown)
        line->by = line->account = NULL;
    shown.comments = (Comments){0};
    VEC_EACH (comment, &whole.comments)
        *VEC_ADD(arena, &shown.comments) = *comment;
    VEC_EACH (comment, &shown.comments)
        comment->by = NULL;
    shown.for_student = true;
    shown.holds = (Holds){0};
    if (whole.holds.count)
        *VEC_ADD(arena, &shown.holds) = (Hold){whole.holds.items[0].kind, BEING_CHECKED, "", 0};
    return (StudentView){shown};
}
