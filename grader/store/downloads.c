#include "store/downloads.h"

#include "store/query.h"

bool downloads_recall(DownloadPaths *out, Arena *arena, Store *store, const char *task,
                      Error *error) {
    Query query = query_start(store, "SELECT path, worksheet FROM downloads WHERE task = ?");
    query_text(&query, task);
    *out = (DownloadPaths){0};
    if (query_next(&query))
        *out = (DownloadPaths){query_get_text(&query, arena, 0), query_get_text(&query, arena, 1)};
    return query_finish(&query, error);
}

bool downloads_remember(Store *store, const char *task, DownloadPaths paths, Error *error) {
    Query query = query_start(store, "INSERT OR REPLACE INTO downloads VALUES (?, ?, ?)");
    query_text(&query, task);
    query_text(&query, paths.path);
    query_text(&query, paths.worksheet);
    return query_finish(&query, error);
}
