// Who is in which team, and the one place that a team's work is in. Private to this module.
#ifndef ROSTER_TEAMS_H
#define ROSTER_TEAMS_H

#include "roster/student.h"

// Starts as {0}.
typedef struct {
    const char **listed; // for each student in turn, if the teams are in a file of their own
    size_t listed_count, next;
    size_t column;
    bool required; // the list is known to hold teams
    bool doubtful; // its heading would suit tutorial groups too
} TeamSource;

bool teams_are_in_a_file(const RosterPatterns *given);
bool teams_from_list(TeamSource *out, Arena *arena, const Roster *people, const Roster *groups,
                     Error *error);
// After the row's patterns are compiled.
bool teams_find_column(TeamSource *source, const Row *row, const RosterPatterns *given,
                       Error *error);
// For each student in turn.
bool team_read(Student *student, TeamSource *source, const Row *row, Error *error);
// Gives every member their team's spelling, repository and folder.
bool teams_settle(Roster *roster, const TeamSource *source, const Row *row,
                  const RosterPatterns *given, Error *error);

#endif
