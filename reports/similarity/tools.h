// The hand-ins laid out for another checker. Nothing is run, and nothing is sent.
#ifndef SIMILARITY_TOOLS_H
#define SIMILARITY_TOOLS_H

#include "similarity/corpus.h"

typedef enum { TOOL_JPLAG, TOOL_DOLOS, TOOL_MOSS, TOOL_COUNT } Tool;

bool tool_named(Tool *out, const char *name, Error *error);

typedef struct {
    size_t hand_ins;
    const char *command; // for a shell in the folder
} ToolExport;

// The folder must be new or empty.
bool tool_export(ToolExport *out, const Corpus *corpus, Tool tool, const char *folder,
                 Error *error);

#endif
