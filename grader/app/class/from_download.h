// A class whose work comes from a download.
#ifndef APP_CLASS_FROM_DOWNLOAD_H
#define APP_CLASS_FROM_DOWNLOAD_H

#include "app/action.h"
#include "app/grade.h"
#include "download/import.h"
#include "download/owners.h"
#include "store/downloads.h"

// Must not move.
typedef struct {
    Action *action;
    const GradeOptions *options;
    DownloadPaths paths; // no path: the work comes from repositories
    bool stored_only;    //  the download is not read
    Roster roster;
    const Roster *worksheet; // Moodle's, or NULL
    Import import;
    Arrival *arrivals;
} FromDownload;

// The download that the options give, or else the one that is remembered.
bool from_download_choose(FromDownload *out, Action *action, const GradeOptions *options,
                          Error *error);
// Reads the roster and the download, and makes the snapshots. Records nothing.
bool from_download_read(FromDownload *from, Class *class, Error *error);
// Begins a transaction, for the class's pass to commit.
bool from_download_remember(const FromDownload *from, Error *error);

// Sets the import's standings and extensions, once the teams are settled.
bool from_download_read_standings(FromDownload *from, const Class *class, Error *error);
// Lists all that will not be graded. Fails if nothing will.
bool from_download_check_owners(const FromDownload *from, Owners owners, Error *error);
// Fails if work would be late only because of the time of this call.
bool from_download_check_times(const FromDownload *from, const Class *class, Error *error);

#endif
