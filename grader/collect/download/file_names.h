// What Canvas and Moodle say in the names of a download's files.
#ifndef DOWNLOAD_FILE_NAMES_H
#define DOWNLOAD_FILE_NAMES_H

#include "base/vec.h"

typedef struct {
    const char *name;   // of the student or the group
    const char *number; // the platform's for them; "" if there is none
    const char *file;   // as uploaded; "" for Moodle's folder of files; NULL for a text or a link
    const char *upload; // Canvas's number for the file, which grows with time; else ""
    bool late;
} FileName;

// name[_LATE]_user_upload_file. A name may end in a number and a file may start with one, so there
// may be a second reading. Returns how many there are.
size_t canvas_file_name(FileName out[2], Arena *arena, const char *text);
bool canvas_is_anonymous(const char *text);
// "answer.c" for "answer-1.c", as Canvas calls a second upload of it. NULL if there is no suffix.
const char *canvas_without_suffix(Arena *arena, const char *file);

// Name[_number]_assignsubmission_plugin[_file]
bool moodle_file_name(FileName *out, Arena *arena, const char *text);

#endif
