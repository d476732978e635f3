#ifndef SPLICE_MISSING_H
#define SPLICE_MISSING_H

#include "splice/hand_in_files.h"

// Says that `name` is not in the folder `within`, and what is there that comes near.
void refuse_as_missing(HandInFiles *hand_in, const char *name, const char *within);

#endif
