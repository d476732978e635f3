// Between an Exchange and the HTTP library's forms of a request and a reply.
#ifndef WEB_WIRE_H
#define WEB_WIRE_H

#include "web/exchange.h"

#include <microhttpd.h>

// The Content-Security-Policy, but for where forms may go and who may frame a page.
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src "     \
    "'self'; connect-src 'self'; base-uri 'none'; "

void wire_read_head(Exchange *exchange, struct MHD_Connection *connection, const char *method,
                    const char *path);
// Sets the fields, if the body is a form. One that is damaged is refused.
void wire_read_form(Exchange *exchange, struct MHD_Connection *connection);
// The reply's own, and those that every reply has unless it says otherwise.
void wire_write_headers(struct MHD_Response *response, const Exchange *exchange);

#endif
