// Secrets, from the kernel's generator.
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include "base/hash.h"

// 256 bits that nobody can guess.
bool random_digest(Digest *out, Error *error);

#endif
