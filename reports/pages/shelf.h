// The report's folder, which may hold other files too. A page ends in a seal with its task and its
// own path, and only a file that has its seal is ever replaced or removed.
#ifndef PAGES_SHELF_H
#define PAGES_SHELF_H

#include "base/error.h"
#include "base/vec.h"

#include <sys/types.h>

typedef struct {
    Arena *arena;
    const char *folder, *task;
    mode_t mode;
    Strings written;
} Shelf;

bool shelf_open(Shelf *out, Arena *arena, const char *folder, const char *task, Error *error);
// Seals the page. `name` is relative to the folder.
bool shelf_put(Shelf *shelf, const char *name, Buf *page, Error *error);
// For a page that another process puts.
void shelf_expect(Shelf *shelf, const char *name);
// Removes the pages of earlier reports that were not put again.
bool shelf_clear_the_rest(Shelf *shelf, Error *error);

#endif
