// Why a download may not show the work that counts. Each text is for staff.
#ifndef DOWNLOAD_DOUBTS_H
#define DOWNLOAD_DOUBTS_H

#include "download/import.h"

#define DOUBT_NO_FILE "only a text or a link was handed in, which may hold the work"
#define DOUBT_OLDER                                                                                \
    "the download seems older than one that was graded before; give the newest again"
#define DOUBT_UNMATCHED "something in the download matches nobody, and may be this student's work"

// `record` is of the download just read if `present`, and else of any earlier work. `last` is the
// student's newest record, or NULL. Without a row, Moodle's earlier word on the same work stands.
const char *doubt_from_worksheet(const Standing *standing, const FetchRecord *record, bool present,
                                 const FetchRecord *last);
// Whether `record` brings back a platform's work that an earlier download has shown replaced.
const char *doubt_from_order(const FetchRecord *record, const FetchRecords *history);
// For one without a hand-in: whether that of a team with nearly their team's name, or of a group
// that nothing lists, may be theirs.
const char *doubt_from_team(const Download *download, const Student *student);

#endif
