// A class whose work comes from a download. Private to this folder.
#ifndef CLI_FROM_DOWNLOAD_H
#define CLI_FROM_DOWNLOAD_H

#include "cli/common.h"
#include "download/import.h"
#include "store/downloads.h"

extern const Option option_from, option_worksheet, option_downloaded;

// Starts as {0}, and must not move.
typedef struct {
    DownloadPaths paths; // no path: the work comes from repositories
    bool stored_only;    // set by the caller: the download is not read
    Roster roster;
    Import import;
    Arrival *arrivals;
} FromDownload;

// The download that the call gives, or else the one that is remembered.
bool from_download_choose(FromDownload *from, Call *call, Store *store, const Task *task,
                          Error *error);
// Reads the roster and the download, and makes the snapshots. Records nothing.
bool from_download_read(FromDownload *from, Class *class, Call *call, Runner *runner,
                        const Task *task, Error *error);
// Begins a transaction, for the class's pass to commit.
bool from_download_remember(const FromDownload *from, Store *store, const Task *task, Error *error);

#endif
