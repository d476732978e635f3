// Finds the same people in two lists.
#ifndef ROSTER_IDENTITY_H
#define ROSTER_IDENTITY_H

#include "roster/roster.h"

// For each of a list of texts, a student or NULL.
typedef struct {
    const Student **students;
    size_t found;
} Identified;

// All by the one identifying column that knows most of them, as a number may be in another column
// by chance. A text that two students have, or that is "", finds nobody.
Identified identify_by_key(Arena *arena, const Roster *roster, const Strings *texts);
// Whatever the case, accents, punctuation, and whether the last name comes first. A name that
// occurs twice on either side finds nobody.
Identified identify_by_name(Arena *arena, const Roster *roster, const Strings *names);
// `teams` has a row for each team. The exact name wins; failing that, case, accents and punctuation
// do not count. Teams' names differ by a letter or two, so nothing else is forgiven.
Identified identify_by_team_name(Arena *arena, const Roster *teams, const Strings *names);
// The students of `other`, by the best pair of columns, or else by name.
Identified identify_students(Arena *arena, const Roster *roster, const Roster *other);

// Their keys but for the id, each ended by a line feed.
const char *student_logins(Arena *arena, const Student *student);

// Only the letters and digits, in lower case and without accents.
const char *name_letters(Arena *arena, const char *name);
// The same, and "ue" is "u", as it may stand for "ü".
const char *name_folded(Arena *arena, const char *name);
// Whether a word of `name` with three letters or more is in `text`.
bool name_resembles(const char *name, const char *text);
// "7" for a Moodle worksheet's "Participant 7" or "Teilnehmer/in7"; else NULL.
const char *participant_number(const char *identifier);

#endif
