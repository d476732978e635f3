// A sentence that explains something about a grade.
#ifndef MODEL_NOTE_H
#define MODEL_NOTE_H

#include "base/vec.h"

typedef enum {
    NOTE_PLAIN,
    // About the choice of the work. These are stored with the result.
    NOTE_ANSWER_GONE,
    NOTE_STALE,
    NOTE_CHANGED_AFTER_CLOSING,
    NOTE_OTHER_FILES_LATE,
    NOTE_FIX_LAPSED,
    // About dates and decisions.
    NOTE_LATE,
    NOTE_UNCERTAIN,
    NOTE_LATE_DAYS,
    NOTE_EXTENDED,
    NOTE_EXCUSED,
    NOTE_MARKED_EARLIER,
    NOTE_KIND_COUNT
} NoteKind;

typedef struct {
    NoteKind kind;
    const char *text;
    const char *student_text; // in place of a text that is only for staff; else NULL
} Note;

typedef VEC(Note) Notes;

Note *notes_add(Notes *notes, Arena *arena, NoteKind kind, const char *format, ...)
    PRINTF_LIKE(4, 5);
bool notes_have(const Notes *notes, NoteKind kind);
// The kind's tag and the text, as notes are shown, stored and exported: "late: due ...".
const char *note_line(Arena *arena, const Note *note);
// It points into `line`.
Note note_of_line(const char *line);

#endif
