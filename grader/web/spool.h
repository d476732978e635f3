// Bytes on their way to or from a client. Many are kept in a temporary file, so that slow clients
// cost little memory.
#ifndef WEB_SPOOL_H
#define WEB_SPOOL_H

#include "base/error.h"

enum { LARGEST_IN_MEMORY = 64 * 1024 };

typedef struct {
    Buf bytes;
    int file; // -1 while there is none
    size_t size;
} Spool;

#define EMPTY_SPOOL ((Spool){.file = -1})

bool spool_add(Spool *spool, Bytes bytes, Error *error);
// Leaves the spool empty.
bool spool_take(Buf *out, Spool *spool, Error *error);
void spool_dispose(Spool *spool);

#endif
