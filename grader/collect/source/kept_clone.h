// The clone of a large repository is kept from one fetch to the next, so that only what is new is
// transferred. A fetch moves it into its own folder and back, which takes no lock: a second fetch
// finds none and starts afresh, and one that is killed only loses it.
#ifndef SOURCE_KEPT_CLONE_H
#define SOURCE_KEPT_CLONE_H

#include "source/fetch_work.h"

// Where the collection's kept clone lies now; NULL if it has none.
const char *kept_clone_take(Arena *arena, const Collection *collection);
// Keeps the clone at `path` if that is worth while, and else removes it.
void kept_clone_offer(const char *path, const Collection *collection);

#endif
