// Keeps a watched task in step with course.yaml, its own files and its roster.
#ifndef APP_WATCH_READING_H
#define APP_WATCH_READING_H

#include "app/watch/state.h"

bool reading_first(Watch *watch, Watched *watched, Error *error);
// Reads the files again once they have changed and then stayed the same from one call to the next.
// If they are bad, that is logged and the last reading stays. False is a fault of the database.
bool reading_refresh(Watch *watch, Watched *watched, Error *error);
void reading_dispose(Watched *watched);

#endif
