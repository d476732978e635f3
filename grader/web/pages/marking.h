// What the pages for marking and for regrade requests share.
#ifndef PAGES_MARKING_H
#define PAGES_MARKING_H

#include "app/site_marking.h"
#include "web/pages/card.h"

// The route's first two steps.
HandInKey hand_in_of(const Exchange *exchange);
// Without the site's prefix. `key` is NULL for the task's list, and `rest` follows.
const char *marking_path(Exchange *exchange, const char *key, const char *rest);
// Up to the form's first field. `id` may be NULL.
void begin_post(Html *html, Exchange *exchange, const char *id, const char *path);

// Makes a page, with what was typed and why it was refused, unless `refusal` is NULL.
typedef bool FormPage(Exchange *exchange, const Error *refusal, Error *error);
// For a form that was not carried out: its page again, so that nothing typed is lost.
bool reply_with_form(Exchange *exchange, FormPage *page, Error *error);
void add_refusal(Html *html, const Error *refusal);
void reply_marking_page(Exchange *exchange, const char *title, const Error *refusal,
                        const Html *content);

// For the dashboard: a link, if any regrade requests of the task wait for the visitor.
bool add_waiting_requests(Html *html, Exchange *exchange, const char *task, Error *error);

void add_marked(Html *html, const Marked *who);
void add_marking_state(Html *html, MarkingState state);
// The fields `text`, `points` and `item`.
void add_wording_fields(Html *html, const Wording *wording, const Strings *items);
Wording wording_in_form(const Exchange *exchange);
// Buttons that send the form `comment` with the field `deduction`. Those of `used` are ticked.
void add_deduction_buttons(Html *html, Arena *arena, const Deductions *deductions,
                           const Comments *used);
CommentOptions comment_in_form(const Exchange *exchange);

#endif
