// What every page of the site has around its content, and pieces that several use.
#ifndef PAGES_FRAME_H
#define PAGES_FRAME_H

#include "web/exchange.h"

void frame_reply(Exchange *exchange, unsigned status, const char *title, const Html *content);
void frame_reply_refusal(Exchange *exchange, unsigned status, const char *text);
// A page of the static report that is in the reply already, with its own policy.
void frame_reply_report(Exchange *exchange);

// For an href: the prefix, and then the path.
const char *link_to(Exchange *exchange, const char *format, ...) PRINTF_LIKE(2, 3);
void add_form_token(Html *html, Exchange *exchange);
// In the course's zone; a script rewrites it for the reader's.
void add_time(Html *html, Exchange *exchange, int64_t time);

#endif
