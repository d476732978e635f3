#include "reports/discretion.h"

#include "base/path.h"
#include "judge/result.h"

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
static void clean_message(json_t *ruled, const Places *places, bool unsandboxed) {
    SCOPED(arena_dispose) Arena arena = {0};
    Verdict verdict = result_verdict(ruled);
    const char *message = json_get_text(ruled, "message");
    bool is_about_machine = verdict == VERDICT_MISSING || verdict == VERDICT_SKIPPED || unsandboxed;
    json_put_text(ruled, "message",
                  verdict == VERDICT_INTERNAL_ERROR
                      ? "This could not be graded yet. It is not counted against you, and the "
                        "staff can see why."
                      : without_paths(&arena, places, message ? message : "", is_about_machine));
}

// Why a fetch failed is about hosts, accounts and folders.
static json_t *clean_note(const char *note, const Places *places) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *reason = string_starts_with(note, "stale:") ? strstr(note, ", because") : NULL;
    return json_text(reason ? arena_format(&arena, "%.*s, because the last fetch failed",
                                           (int)(reason - note), note)
                            : without_paths(&arena, places, note, true));
}

void result_make_discreet(json_t *result, const Places *places) {
    bool unsandboxed = json_get_bool(result, "unsandboxed");
    json_t *notes = json_object_get(result, "notes"), *item;
    size_t index;
    clean_message(result, places, unsandboxed);
    json_array_foreach (json_object_get(result, "runs"), index, item)
        clean_message(item, places, unsandboxed);
    json_array_foreach (notes, index, item)
        json_array_set_new(notes, index, clean_note(json_string_value(item), places));
    json_array_foreach (json_object_get(result, "breakdown"), index, item)
        json_object_del(item, "by");
}
