// Writes a zip file or a tarball, one file at a time.
#ifndef SOURCE_PACKER_H
#define SOURCE_PACKER_H

#include "base/error.h"

#include <locale.h>
#include <stdint.h>
#include <sys/types.h>

// Starts as {0}.
typedef struct {
    struct archive *archive;
    const char *path;
    char *partial; // where it grows until it is finished
    int fd;
    int64_t time; // of every file in it; now, unless it is set after the start
    locale_t unicode;
} Packer;

// By its ending: .zip, .tar, .tar.gz or .tgz.
bool is_archive_name(const char *path);

bool packer_start(Packer *out, const char *path, mode_t mode, Error *error);
bool packer_add(Packer *packer, const char *name, Bytes content, bool executable, Error *error);
// The file at `path`, of any size.
bool packer_add_file(Packer *packer, const char *name, const char *path, Error *error);
// Only now does it replace what was at its path.
bool packer_finish(Packer *packer, Error *error);
void packer_dispose(Packer *packer);

#endif
