// Staff's decisions on the page about a student, and the forms that the holds' page shares.
#ifndef PAGES_DECISIONS_H
#define PAGES_DECISIONS_H

#include "app/site_triage.h"
#include "web/pages/forms.h"

bool add_decisions(Html *html, Exchange *exchange, const char *task, const char *student,
                   Error *error);

// `student`, `stamp` and `id` may be NULL.
void begin_decision(Html *html, Exchange *exchange, const char *task, Deed deed,
                    const char *student, const char *stamp, const char *id);
void add_candidates(Html *html, const Strings *candidates, const char *picked);
// The kind, and for lateness the choice of the date that counts.
void add_settlement_fields(Html *html, HoldKind kind);

#endif
