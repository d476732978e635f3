// Small pieces that the pages of the report and of the site share.
#ifndef PARTS_PARTS_H
#define PARTS_PARTS_H

#include "base/json.h"
#include "html/html.h"
#include "reports/terminal.h"

// The style sheet's tone.
const char *tone_class(Verdict verdict);
void add_verdict(Html *html, Verdict verdict);
// The verdict of a whole result, or that its student is excused.
void add_standing(Html *html, const Grade *grade);

typedef struct {
    Html tabs, sections;
} Contents;

void contents_dispose(Contents *contents);
// Takes the content. A section without any is left out.
void contents_add(Contents *contents, const char *id, const char *title, Html *content);
void contents_write(Html *page, const Contents *contents);
// For a page that has its own `main`.
void contents_write_within(Html *page, const Contents *contents);

// A table that scrolls sideways inside a card, also by keyboard. It ends with end_table.
void begin_table(Html *html, const char *label);
void end_table(Html *html);
// A bar that is filled from 0 to 1.
void add_meter(Html *html, double share, const char *tone);
void add_tile(Html *html, const char *tone, const char *value, const char *name);
// `text` is the time in the course's zone. The site's script rewrites it for the reader's.
void add_instant(Html *html, Arena *arena, int64_t time, const char *text);
void add_statement(Html *html, const Html *statement);

// What it takes off, as a badge; nothing if that is nothing.
void add_comment_cost(Html *html, Arena *arena, const Comment *comment);

// "" in place of NULL.
const char *text_of(const json_t *object, const char *key);
const char *first_line(Arena *arena, const char *text);
// To two decimals, for a part of a score.
const char *rough_points(Arena *arena, double points);
// "12.3 ms"
const char *seconds_text(Arena *arena, double seconds);
// "1 student"
const char *counted(Arena *arena, size_t count, const char *noun);

#endif
