// A student's work as the one file that is sent.
#ifndef CLIENT_WORK_H
#define CLIENT_WORK_H

#include "base/error.h"
#include "base/notices.h"
#include "model/submission.h"

// A file goes as it is. A folder is read as `test` reads it, and packed without hidden files and
// what a build has made. The same files always give the same bytes.
bool work_pack(SentFile *out, Arena *arena, const char *path, const Notices *notices, Error *error);

#endif
