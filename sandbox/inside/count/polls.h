// Tells a loop that only polls from one that works between its polls. In doubt it works: that
// leaves the chain as it is, where work that was taken for waiting would be lost.
#ifndef INSIDE_COUNT_POLLS_H
#define INSIDE_COUNT_POLLS_H

#include "count/self.h"

// Before the first of a row of polls in vain.
void polls_begin(void);
// At each further one.
bool polls_only_wait(const Frame *frame, const jmp_buf *registers);

#endif
