// File names in zips from before UTF-8.
#ifndef SOURCE_ZIP_NAMES_H
#define SOURCE_ZIP_NAMES_H

#include "base/memory.h"

// What is not UTF-8 is read as DOS's code page 850, or as Windows-1252 where only that has letters.
const char *zip_name_decoded(Arena *arena, const char *name);

#endif
