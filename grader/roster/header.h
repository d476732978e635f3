// Finds a roster's separator, its header row, and what each column holds.
#ifndef ROSTER_HEADER_H
#define ROSTER_HEADER_H

#include "roster/sheet.h"

#include <stdint.h>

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
    size_t line, width;
    size_t columns[ROLE_COUNT]; // SIZE_MAX where there is none
} Header;

bool header_find(Header *out, const char *path, Bytes text, Error *error);
// True when the sheet's present row is the header once more, as where two lists were joined.
bool header_repeats(const Header *header, const Sheet *sheet);

#endif
