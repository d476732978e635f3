#include "pages/view.h"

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
static const char *without_paths(const View *view, const char *text, bool is_about_machine) {
    const Edition *edition = view->dossier->edition;
    const char *known[] = {view->dossier->member->location, edition->task->course->root,
                           edition->class.course_path};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i] && known[i][0] == '/' && strchr(known[i] + 1, '/'))
            text = replaced(view->arena, text, known[i], i ? "..." : "your hand-in");
    return is_about_machine ? without_folders(view->arena, text) : text;
}

// An internal error may quote the task's secret files, and is nothing for a student to mend.
static void clean_message(const View *view, json_t *ruled) {
    Verdict verdict = result_verdict(ruled);
    bool is_about_machine = verdict == VERDICT_MISSING || verdict == VERDICT_SKIPPED ||
                            json_get_bool(view->result, "unsandboxed");
    json_put_text(ruled, "message",
                  verdict == VERDICT_INTERNAL_ERROR
                      ? "This could not be graded yet. It is not counted against you, and the "
                        "staff can see why."
                      : without_paths(view, text_of(ruled, "message"), is_about_machine));
}

// Why a fetch failed is about hosts, accounts and folders.
static const char *clean_note(const View *view, const char *note) {
    const char *reason = string_starts_with(note, "stale:") ? strstr(note, ", because") : NULL;
    return reason ? arena_format(view->arena, "%.*s, because the last fetch failed",
                                 (int)(reason - note), note)
                  : without_paths(view, note, true);
}

static void clean_for_student(const View *view) {
    const Edition *edition = view->dossier->edition;
    json_t *notes = json_object_get(view->result, "notes"), *item;
    size_t index;
    result_disclose(view->result, edition->task, view->dossier->released);
    clean_message(view, view->result);
    json_array_foreach (view->runs, index, item)
        clean_message(view, item);
    json_array_foreach (notes, index, item)
        json_array_set_new(notes, index, json_text(clean_note(view, json_string_value(item))));
    json_array_foreach (json_object_get(view->result, "breakdown"), index, item)
        json_object_del(item, "by");
}

View view_of(Arena *arena, const Dossier *dossier, Audience audience) {
    View view = {arena, dossier, audience == FOR_STAFF, json_deep_copy(dossier->result), NULL};
    view.runs = json_object_get(view.result, "runs");
    if (!view.for_staff)
        clean_for_student(&view);
    return view;
}

void view_dispose(View *view) {
    json_dispose(&view->result);
}

const Exhibit *view_exhibit(const View *view, size_t run) {
    const Exhibit *exhibit = &view->dossier->exhibits.items[run];
    return view->for_staff || !exhibit->withheld ? exhibit : NULL;
}
