// Dates as SAUCE shows them, in the language of its site.
#ifndef AUTHOR_SAUCE_DATE_H
#define AUTHOR_SAUCE_DATE_H

#include "base/memory.h"

// "2019-03-01 12:00:00" for "Fr 01 Mär 2019 12:00:00", "Fri Mar 1 12:00:00 2019", "01.03.2019
// 12:00" and the like. NULL unless it is a whole date and time that can be read in one way only.
const char *sauce_date(Arena *arena, const char *text);

#endif
