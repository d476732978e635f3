// What staff must know about a download that was read. Private to this folder.
#ifndef CLI_DOWNLOAD_REMARKS_H
#define CLI_DOWNLOAD_REMARKS_H

#include "cli/from_download.h"
#include "download/owners.h"

// Lists all that will not be graded. Fails if nothing will.
bool remark_on_owners(const FromDownload *from, Owners owners, Error *error);
// Fails if work would be late only because of the time of this call.
bool remark_on_times(const FromDownload *from, const Class *class, Error *error);

#endif
