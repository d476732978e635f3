// Unpacks what was sent to the server, and enters the hand-ins into their students' history.
#ifndef COLLECT_INBOX_H
#define COLLECT_INBOX_H

#include "base/units.h"
#include "course/task.h"
#include "model/class.h"
#include "model/submission.h"
#include "store/store.h"

// The queue waits meanwhile, so an archive may hold far less than a repository.
enum { INBOX_LARGEST_UNPACKED = 64 * MIB, INBOX_MOST_ENTRIES = 5000 };

typedef struct {
    Store *store;
    const char *scratch; // a folder on the store's file system
    const Task *task;
    const Class *class;
} Inbox;

// Sets its snapshot or its refusal. A failure is ours, and leaves it as it was.
bool inbox_unpack(Submission *submission, Arena *arena, const Inbox *inbox, Error *error);
// All of the task's hand-ins that are still packed.
bool inbox_unpack_all(const Inbox *inbox, Error *error);

#endif
