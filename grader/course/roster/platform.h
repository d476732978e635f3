// The lists that learning platforms give out, known by their headings.
#ifndef ROSTER_PLATFORM_H
#define ROSTER_PLATFORM_H

#include "roster/header.h"

// Each text lists headings as alternatives, for heading_is().
typedef struct Platform {
    const char *marks[3]; // columns that all are there
    const char *id;       // the first of these that is there
    const char *spare_id; // stands in for an empty id
} Platform;

extern const Platform platform_canvas, platform_moodle_worksheet;

// NULL for a plain roster.
const Platform *platform_of(const Strings *headings);
// Fills in what the header says of the rows as a whole.
void platform_survey(Header *header, const char *path, Bytes text);
// What the sheet's present row is, if it is no student: "the Points Possible row". Else NULL.
const char *platform_other_row(Arena *arena, const Header *header, const Sheet *sheet);
bool is_points_possible(const Header *header, const Sheet *sheet);

// Moodle translates its headings with the site.
#define MOODLE_EMAIL "Email address|E-Mail-Adresse"
#define ANY_EMAIL MOODLE_EMAIL "|email"
#define MOODLE_SUBMITTED "Last modified (submission)|Zuletzt geändert (Abgabe)"
#define MOODLE_GROUP "Group|Gruppe"
#define MOODLE_DUE "Due date|Fälligkeitsdatum"
#define MOODLE_USER MOODLE_EMAIL "|ID number|ID-Nummer|Matrikelnummer|Username|Anmeldename"
#define MOODLE_IDENTIFIER "Identifier|ID"
#define MOODLE_GRADE "Grade|Bewertung"
#define MOODLE_MAXIMUM "Maximum grade|Bestwertung"
#define MOODLE_CHANGEABLE "Grade can be changed|Bewertung kann geändert werden"
#define MOODLE_LOCKED "No|Nein"
#define MOODLE_MODIFIED_IN_ENGLISH "Last modified (grade)"
#define MOODLE_MODIFIED MOODLE_MODIFIED_IN_ENGLISH "|Zuletzt geändert (Bewertung)"

#endif
