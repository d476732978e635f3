// Which of a student's further files may enter the tree.
#ifndef SPLICE_ADMIT_H
#define SPLICE_ADMIT_H

#include "splice/layout.h"

// Goes by names alone. May leave a hint on why not.
bool may_enter(Layout *layout, StudentFile file, const char *place);
bool matches_also(const Layout *layout, const char *path);

#endif
