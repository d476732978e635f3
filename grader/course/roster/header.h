// Finds a roster's separator, its header row, and what each column holds.
#ifndef ROSTER_HEADER_H
#define ROSTER_HEADER_H

#include "roster/heading.h"
#include "roster/sheet.h"

typedef enum {
    ROLE_ID,
    ROLE_REPO,
    ROLE_NAME,
    ROLE_FIRST_NAME,
    ROLE_LAST_NAME,
    ROLE_FOLDER,
    ROLE_COUNT,
} Role;

typedef struct {
    char separator;
    size_t line;
    Strings headings;
    size_t columns[ROLE_COUNT];      // NO_COLUMN where there is none
    const struct Platform *platform; // NULL for a plain roster
    // Of a Canvas gradebook: the line of its last person, and whether most logins are digests.
    size_t last_person;
    bool digests_are_usual;
} Header;

typedef struct {
    const char *path;
    Bytes text;
    bool has_pattern;                // so that no repo column is needed
    const struct Platform *platform; // if set, only this platform's header will do
    bool email_will_do;              // as the id, where there is no other
} HeaderRequest;

bool header_find(Header *out, Arena *arena, const HeaderRequest *request, Error *error);

// These are about the sheet's present row.

// False for a title, a note, and the header once more, as where two lists were joined.
bool header_is_above(const Header *header, const Sheet *sheet);
// Fails if it has text beyond the header's last column.
bool header_check_width(const Header *header, const Sheet *sheet, Error *error);
void header_error_too_wide(Error *error, const Header *header, const Sheet *sheet, Place place,
                           size_t width);
// The person's name on one line; "" if there is none.
const char *header_name(Arena *arena, const Header *header, const Sheet *sheet);

#endif
