// The places that addr2line names. Private to this folder.
#ifndef EXECUTE_LOCATE_H
#define EXECUTE_LOCATE_H

#include "base/vec.h"

typedef struct {
    const char *path; // NULL for a file outside the build, such as a system header
    long number;
} SourceLine;

// Cuts up "/box/work/tree/answer.c:12 (discriminator 2)".
SourceLine source_line_read(char *text);
// The task's name for a path in the debug information, which a build tool may have prefixed.
const char *source_known_name(const Strings *names, const char *path);

#endif
