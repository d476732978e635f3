// The basic datatypes that the probe can tell apart. A record names one by its place in this list.
#ifndef INSIDE_MPI_ELEMENTS_H
#define INSIDE_MPI_ELEMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    FAMILY_RAW, // stands for bytes of any type
    FAMILY_CHARACTER,
    FAMILY_SIGNED,
    FAMILY_UNSIGNED,
    FAMILY_REAL,
} Family;

#define ELEMENTS(X)                                                                                \
    X(BYTE, RAW, char)                                                                             \
    X(PACKED, RAW, char)                                                                           \
    X(CHAR, CHARACTER, char)                                                                       \
    X(SIGNED_CHAR, CHARACTER, signed char)                                                         \
    X(UNSIGNED_CHAR, CHARACTER, unsigned char)                                                     \
    X(INT8_T, CHARACTER, int8_t)                                                                   \
    X(UINT8_T, CHARACTER, uint8_t)                                                                 \
    X(C_BOOL, UNSIGNED, bool)                                                                      \
    X(CXX_BOOL, UNSIGNED, bool)                                                                    \
    X(SHORT, SIGNED, short)                                                                        \
    X(UNSIGNED_SHORT, UNSIGNED, unsigned short)                                                    \
    X(INT, SIGNED, int)                                                                            \
    X(UNSIGNED, UNSIGNED, unsigned)                                                                \
    X(LONG, SIGNED, long)                                                                          \
    X(UNSIGNED_LONG, UNSIGNED, unsigned long)                                                      \
    X(LONG_LONG, SIGNED, long long)                                                                \
    X(UNSIGNED_LONG_LONG, UNSIGNED, unsigned long long)                                            \
    X(INT16_T, SIGNED, int16_t)                                                                    \
    X(UINT16_T, UNSIGNED, uint16_t)                                                                \
    X(INT32_T, SIGNED, int32_t)                                                                    \
    X(UINT32_T, UNSIGNED, uint32_t)                                                                \
    X(INT64_T, SIGNED, int64_t)                                                                    \
    X(UINT64_T, UNSIGNED, uint64_t)                                                                \
    X(FLOAT, REAL, float)                                                                          \
    X(DOUBLE, REAL, double)                                                                        \
    X(LONG_DOUBLE, REAL, long double)

#define ELEMENT_NUMBER(name, family, type) ELEMENT_##name,
typedef enum { ELEMENTS(ELEMENT_NUMBER) ELEMENT_UNKNOWN } Element;

typedef struct {
    const char *name;
    Family family;
    size_t size;
} ElementFacts;

#define ELEMENT_FACTS(name, family, type) {"MPI_" #name, FAMILY_##family, sizeof(type)},
static inline const ElementFacts *element_facts(uint32_t element) {
    static const ElementFacts FACTS[] = {ELEMENTS(ELEMENT_FACTS)};
    return &FACTS[element];
}

// The predefined operations of reductions, arithmetic first. Any other has the next number.
#define REDUCTIONS(X)                                                                              \
    X(MAX) X(MIN) X(SUM) X(PROD) X(LAND) X(BAND) X(LOR) X(BOR) X(LXOR) X(BXOR) X(MAXLOC) X(MINLOC)

#define REDUCTION_NUMBER(name) REDUCTION_##name,
typedef enum { REDUCTIONS(REDUCTION_NUMBER) REDUCTION_OTHER } Reduction;

#endif
