// A ranking for people and for programs.
#ifndef SIMILARITY_OUTPUT_H
#define SIMILARITY_OUTPUT_H

#include "base/json.h"
#include "reports/terminal.h"
#include "similarity/ranking.h"

#define SIMILARITY_CAUTION                                                                         \
    "Likeness is evidence for a person to weigh. It does not tell who wrote the code, or why two " \
    "answers agree, and it changes no grade."

void ranking_write_table(const Terminal *terminal, const Ranking *ranking);
// The caller disposes of it.
bool ranking_to_json(json_t **out, const Ranking *ranking, Error *error);
// An index, and a page for each pair. Pages of pairs that are no longer listed are removed.
// Parts are for another page's `main`.
bool ranking_write_pages(const Ranking *ranking, const char *folder, bool as_parts, Error *error);

// "identical, group 2"; "" if there is nothing to say.
const char *pair_remark(Arena *arena, const Pair *pair);
json_t *work_to_json(const OwnWork *work);

#endif
