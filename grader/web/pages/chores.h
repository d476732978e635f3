#ifndef PAGES_CHORES_H
#define PAGES_CHORES_H

#include "web/pages/frame.h"

// The cards that send a task's feedback. `*is_busy` if one of them waits for its chore.
bool add_feedback(bool *is_busy, Html *html, Exchange *exchange, const char *task, Error *error);

#endif
