// Follows links within a tree's own list of entries; the disk is never asked.
#ifndef SOURCE_LINKS_H
#define SOURCE_LINKS_H

#include "source/tree.h"

// For each link of a sorted tree that leads to something in it, appends copies of that under the
// link's path, which displace the link when the tree is sorted again. False if it added none.
bool links_follow(Tree *tree);

#endif
