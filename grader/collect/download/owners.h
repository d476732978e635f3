// Whose each hand-in of a download is.
#ifndef DOWNLOAD_OWNERS_H
#define DOWNLOAD_OWNERS_H

#include "download/download.h"

typedef struct {
    size_t found, by_name;
    bool by_team;      // a hand-in bears a team's name
    bool by_canvas_id; // so one without an owner is surely nobody's in the roster
} Owners;

// `worksheet` is Moodle's, or NULL; it may be the roster itself.
Owners owners_find(Download *download, Arena *arena, const Roster *roster, const Roster *worksheet);
// Where there is no roster: makes a student of each owner that it lacks.
void owners_enrol(Roster *roster, Arena *arena, const Download *download);
// A hand-in without an owner that may be this student's, or NULL.
const Delivery *owners_suspect(const Download *download, const Student *student);
// Likewise an entry that is no hand-in, such as a folder that was added to a platform's files.
const char *owners_suspect_stray(const Download *download, const Student *student);

#endif
