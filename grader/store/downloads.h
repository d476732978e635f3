// Where a task's hand-ins come from, if that is not their repositories.
#ifndef STORE_DOWNLOADS_H
#define STORE_DOWNLOADS_H

#include "store/store.h"

// Absolute paths; NULL for none.
typedef struct {
    const char *path, *worksheet;
} DownloadPaths;

bool downloads_recall(DownloadPaths *out, Arena *arena, Store *store, const char *task,
                      Error *error);
bool downloads_remember(Store *store, const char *task, DownloadPaths paths, Error *error);

#endif
