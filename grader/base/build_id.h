// Which build of the code is running, by the linker's build ids. No file is read.
#ifndef BASE_BUILD_ID_H
#define BASE_BUILD_ID_H

#include "base/hash.h"

Digest build_id_of_program(void);
// Of the program and every library that it has loaded.
Digest build_id_with_libraries(void);

#endif
