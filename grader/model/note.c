#include "model/note.h"

#include <string.h>

static const char *const tags[NOTE_KIND_COUNT] = {[NOTE_PLAIN] = "",
                                                  [NOTE_ANSWER_GONE] = "answer gone: ",
                                                  [NOTE_STALE] = "stale: ",
                                                  [NOTE_CHANGED_AFTER_CLOSING] = "closed: ",
                                                  [NOTE_OTHER_FILES_LATE] = "other files: ",
                                                  [NOTE_FIX_LAPSED] = "fix lapsed: ",
                                                  [NOTE_LATE] = "late: ",
                                                  [NOTE_UNCERTAIN] = "uncertain: ",
                                                  [NOTE_LATE_DAYS] = "late days: ",
                                                  [NOTE_EXTENDED] = "extended: ",
                                                  [NOTE_EXCUSED] = "excused: ",
                                                  [NOTE_MARKED_EARLIER] = "marked earlier: "};

Note *notes_add(Notes *notes, Arena *arena, NoteKind kind, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    Note *note = VEC_ADD(arena, notes);
    *note = (Note){kind, buf_finish(&text, arena), NULL};
    return note;
}

bool notes_have(const Notes *notes, NoteKind kind) {
    VEC_EACH (note, notes)
        if (note->kind == kind)
            return true;
    return false;
}

const char *note_line(Arena *arena, const Note *note) {
    return arena_format(arena, "%s%s", tags[note->kind], note->text);
}

Note note_of_line(const char *line) {
    NoteKind kind = NOTE_KIND_COUNT - 1;
    while (!string_starts_with(line, tags[kind]))
        kind--;
    return (Note){kind, line + strlen(tags[kind]), NULL};
}
