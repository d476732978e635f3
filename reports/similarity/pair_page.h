// Two hand-ins side by side, with their matching passages marked and linked.
#ifndef SIMILARITY_PAIR_PAGE_H
#define SIMILARITY_PAIR_PAGE_H

#include "html/html.h"
#include "similarity/passages.h"

// The page lies one folder below the index.
void pair_page_write(Html *html, Arena *arena, const Ranking *ranking, const Pair *pair,
                     const Alignment *alignment);
// The same for another page's `main`.
void pair_part_write(Html *html, Arena *arena, const Ranking *ranking, const Pair *pair,
                     const Alignment *alignment);

#endif
