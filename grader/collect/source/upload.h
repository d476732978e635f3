// One student's part of a download. Unlike a repository's, its archives are opened.
#ifndef SOURCE_UPLOAD_H
#define SOURCE_UPLOAD_H

#include "source/tree.h"

typedef struct {
    const char *name; // in the hand-in
    const char *path; // on the disk
} UploadFile;

typedef struct Upload {
    const char *folder; // all of which belongs to it; or NULL
    VEC(UploadFile) files;
    bool from_platform;    // which keeps no permissions, so any come from whoever unpacked it
    const Strings *wanted; // the names of the files that the task asks for
} Upload;

bool upload_is_archive_name(const char *name);
// What macOS and Windows leave in a folder that was looked at.
bool upload_is_litter(const char *name);
// An archive's files go under its own path, or to the top if there is no other file. One that
// cannot be unpacked refuses the hand-in, unless the wanted files are there beside it.
bool upload_read(Tree *tree, const Upload *upload, const char *scratch, Error *error);

#endif
