// Copying and filling count by their bytes, as the compiler turns many a loop into these calls.
#include "count/self.h"
#include "count/system.h"

#include <string.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

enum { BYTES_FOR_A_UNIT = 16 };

// Each has a twin, which a program that is built with _FORTIFY_SOURCE calls.
#define BY_BYTES(name, From)                                                                       \
    REPLACES void *name(void *to, From from, size_t size) {                                        \
        self_charge(OWN_FRAME, size / BYTES_FOR_A_UNIT);                                           \
        return REAL(name)(to, from, size);                                                         \
    }                                                                                              \
    REPLACES void *__##name##_chk(void *to, From from, size_t size, size_t room);                  \
    void *__##name##_chk(void *to, From from, size_t size, size_t room) {                          \
        self_charge(OWN_FRAME, size / BYTES_FOR_A_UNIT);                                           \
        return REAL(__##name##_chk)(to, from, size, room);                                         \
    }

BY_BYTES(memcpy, const void *)
BY_BYTES(memmove, const void *)
BY_BYTES(memset, int)

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
