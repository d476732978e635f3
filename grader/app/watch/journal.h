// What was seen waits in memory until it is written, many records at once. So a database that is
// busy or full holds up no sweep and changes no date.
#ifndef APP_WATCH_JOURNAL_H
#define APP_WATCH_JOURNAL_H

#include "app/watch/state.h"

// For each of the target's members. The record is copied, and given its location and pass.
void journal_add(Journal *journal, Watched *watched, Target *target, FetchRecord record,
                 Newsworthiness news);
// Logs what is new. On failure everything stays in the journal.
bool journal_write(Watch *watch, Error *error);

#endif
