// Compares a program's output with what is expected. Pure: no files, no clock.
#ifndef MATCH_MATCH_H
#define MATCH_MATCH_H

#include "base/error.h"
#include "base/vec.h"

typedef enum {
    MATCH_TABLE,     // rows and cells; a cell written {{PATTERN}} is a pattern
    MATCH_TEXT,      // exact, but for line-end style and the last line end
    MATCH_REGEX,     // found anywhere
    MATCH_NOT_REGEX, // found nowhere
} MatchKind;

// Starts as {0}.
typedef struct {
    double tolerance; // absolute or relative; 0 is exact
    bool any_order;   // of rows
    bool ignore_case;
    bool group_by_rank;    // lines that start with "[N]" are grouped by N, each group in its order
    Strings ignore_lines;  // patterns; a line that one is found in is dropped, on both sides
    const char *separator; // between cells; NULL for runs of spaces and tabs
    bool literal;          // {{...}} is plain text, as in a table that a program printed
} MatchOptions;

typedef enum {
    MATCH_HOLDS,
    MATCH_DIFFERS,
    MATCH_UNDECIDED, // a pattern ran into a limit, or is invalid; never a plain mismatch
} MatchOutcome;

// `expected` is the table, the text or the pattern. Unless it holds, `message` gets text that is
// safe to show: a first line that names the first row and cell, then both sides around it.
MatchOutcome match_output(Buf *message, MatchKind kind, Bytes expected, Bytes actual,
                          const MatchOptions *options);

// How much of a table is right: its cells, or in any order its rows. What is extra counts as wrong.
typedef struct {
    size_t right, all;
} MatchCount;

// For an output that differs from the table, so `right` is less than `all`. False if a limit
// leaves that undecided.
bool match_count(MatchCount *out, Bytes expected, Bytes actual, const MatchOptions *options);

// Where in `expected` a fault is, counted from 1; {0, 0} for a fault in ignore_lines.
typedef struct {
    size_t line, column;
} MatchPlace;

// Finds invalid patterns before anything runs.
bool match_validate(MatchPlace *place, MatchKind kind, Bytes expected, const MatchOptions *options,
                    Error *error);

#endif
