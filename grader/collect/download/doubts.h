// Why a download may not show the work that counts. Each text is for staff.
#ifndef DOWNLOAD_DOUBTS_H
#define DOWNLOAD_DOUBTS_H

#include "download/import.h"

#define DOUBT_NO_FILE "only a text or a link was handed in, which may hold the work"
#define DOUBT_UNMATCHED "something in the download matches nobody, and may be this student's work"

// `record` is of the download just read if `present`, and else of any earlier work. `last` is the
// student's newest record, or NULL. Without a row, Moodle's earlier word on the same work stands.
const char *doubt_from_worksheet(const Standing *standing, const FetchRecord *record, bool present,
                                 const FetchRecord *last);

#endif
