// Writes each student's two pages. A large class is shared out among processes.
#ifndef PAGES_PRESS_H
#define PAGES_PRESS_H

#include "pages/edition.h"
#include "pages/shelf.h"

enum { PRESS_MOST_SHARES = 8 };

typedef struct {
    Shelf *shelf;
    const Edition *edition;
    size_t shares;
    pid_t writers[PRESS_MOST_SHARES]; // 0 where none is at work
} Press;

// The caller is free for other work until it calls press_finish, and may use the store.
Press press_start(Shelf *shelf, const Edition *edition);
// A share whose process failed or never started is written here, so an error is this process's own.
bool press_finish(Press *press, Error *error);
// Ends the processes that are still at work.
void press_dispose(Press *press);

#endif
