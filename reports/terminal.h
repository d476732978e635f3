// A stream that may be a terminal, and tables for it.
#ifndef REPORTS_TERMINAL_H
#define REPORTS_TERMINAL_H

#include "model/grade.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    bool interactive;
    bool coloured;  // only on a terminal, and not under NO_COLOR
    size_t columns; // 0 if it has no width
} Terminal;

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_PENDING, TONE_HEADING } Tone;

Terminal terminal_of(FILE *stream);
Tone tone_of(Verdict verdict);
// The text is escaped, whatever its source.
void terminal_write(const Terminal *terminal, Tone tone, const char *text);
// Each line of the text after `indent`, escaped.
void terminal_write_block(const Terminal *terminal, const char *indent, const char *text);

// On one line, escaped, and cut to at most `width` columns.
const char *terminal_fit(Arena *arena, const char *text, size_t width);
size_t terminal_width_of(const char *text);
// Followed by the spaces that fill `width` and part it from the next column.
void terminal_write_cell(const Terminal *terminal, Tone tone, const char *text, size_t width);

// "7.5"
const char *points_text(Arena *arena, double points);
// "7.5/10", or "-/10" without a score.
const char *score_text(Arena *arena, const Grade *grade);
// "5/10 wrong answer, late"
const char *standing_text(Arena *arena, const Grade *grade);

#endif
