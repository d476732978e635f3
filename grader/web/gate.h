// What a request must pass before its handler sees it. These may wait for the database.
#ifndef WEB_GATE_H
#define WEB_GATE_H

#include "web/routes.h"

#define FORM_TOKEN "csrf"

// From the head alone: refuses, or leaves the reply unset and says who is asking.
Person gate_admit(Exchange *exchange, CourseSite *site);
// Once the request is whole: always sets the reply.
void gate_answer(Exchange *exchange, CourseSite *site);

// NULL takes the cookie away.
void gate_set_cookie(Exchange *exchange, const char *session);
// Any other cookie.
void gate_put_cookie(Exchange *exchange, const char *name, const char *value, int seconds);
const char *gate_cookie(Exchange *exchange, const char *name);
// Has this browser view the site as that student for an hour; NULL ends that.
void gate_set_viewed(Exchange *exchange, const char *student);

// What each form of a signed-in visitor must send back, as the field FORM_TOKEN or the header
// X-CSRF-Token. Another site cannot know it.
const char *gate_form_token(Exchange *exchange);

#endif
