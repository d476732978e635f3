// A repository or folder that is made for each student from a pattern.
#ifndef ROSTER_PATTERN_H
#define ROSTER_PATTERN_H

#include "roster/header.h"
#include "roster/roster.h"

// {team}, which may come from a column of any name or from another file.
#define TEAM_COLUMN (NO_COLUMN - 1)

typedef struct {
    const char *before;
    size_t column; // NO_COLUMN in the last piece
} Piece;

typedef struct {
    VEC(Piece) pieces; // none if there is no pattern
    bool url;
} Pattern;

// `role` is ROLE_REPO or ROLE_FOLDER.
bool pattern_compile(Pattern *out, Arena *arena, const RosterPatterns *given, Role role,
                     const Header *header, Error *error);
bool pattern_uses(const Pattern *pattern, size_t column);
// For the sheet's present row. NULL if a cell that it needs is empty.
bool pattern_fill(const char **out, Arena *arena, const Pattern *pattern, const Header *header,
                  const Sheet *sheet, const char *team, Error *error);

#endif
