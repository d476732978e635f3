// What every page of the site has around its content, and pieces that several use.
#ifndef PAGES_FRAME_H
#define PAGES_FRAME_H

#include "parts/parts.h"
#include "web/exchange.h"

typedef struct {
    const char *title;
    unsigned status; // 0 for 200
    bool has_editor, has_formulas, has_tables, has_marking;
    bool is_waiting;  // for a result, so a browser without scripts loads it again
    bool is_polled;   // its live parts are fetched again every few seconds
    bool is_embedded; // in a page of the learning platform, so it links to nothing
} Frame;

// The content goes into `main`. An element with `data-live` and an id is one that live.js renews.
void frame_reply(Exchange *exchange, const Frame *frame, const Html *content);
void frame_reply_refusal(Exchange *exchange, unsigned status, const char *text);
// A card in the middle of an empty page. The caller closes its `div`.
void begin_notice(Html *html, const char *title);

// For an href: the prefix, and then the path.
const char *link_to(Exchange *exchange, const char *format, ...) PRINTF_LIKE(2, 3);
// `rest` follows the task's name: "" or "/history".
const char *link_to_task(Exchange *exchange, const char *task, const char *rest);
// To the page of the class, for staff; where names are hidden, to that of its marking.
const char *link_to_class(Exchange *exchange, const char *task);
void add_form_token(Html *html, Exchange *exchange);
// In the course's zone; a script rewrites it for the reader's.
void add_time(Html *html, Exchange *exchange, int64_t time);
const char *person_called(const Person *person);

#endif
