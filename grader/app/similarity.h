// Compares the hand-ins of the last `grade` with each other. It runs nothing and sends nothing.
#ifndef APP_SIMILARITY_H
#define APP_SIMILARITY_H

#include "app/caller.h"
#include "similarity/ranking.h"
#include "similarity/tools.h"

typedef struct {
    const char *task;
    Strings against;      // further answers
    Strings against_each; // folders of them
    Strings ignored;      // code that everybody may use
    const char *folder;   // for the pages or the export; NULL for no pages
    size_t top;
    bool as_json;
    bool as_parts; // the pages lack their frame, as the site has its own
} SimilarityOptions;

typedef struct {
    Ranking ranking;
    const char *json;  // if it was asked for
    const char *index; // of the pages, or NULL
    Ending ending;
} Ranked;

bool app_rank_similarity(Ranked *out, Caller *caller, const SimilarityOptions *options,
                         Error *error);

typedef struct {
    const char *command; // that compares them, in the folder
    Ending ending;
} LaidOut;

// Lays the hand-ins out for another checker.
bool app_lay_out_for_tool(LaidOut *out, Caller *caller, const SimilarityOptions *options, Tool tool,
                          Error *error);

#endif
