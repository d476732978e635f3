// Fingerprints: a hash for each run of PRINT_LENGTH symbols. Names count by where in the run they
// recur, so `a[i] = b[i]` equals `x[k] = y[k]`, and differs from `a[i] = a[j]`.
#ifndef SIMILARITY_PRINTS_H
#define SIMILARITY_PRINTS_H

#include "similarity/symbols.h"

enum { PRINT_LENGTH = 12, NO_PRINT = 0 };

typedef uint32_t Print;

// A set is sorted, without repeats.
typedef VEC(Print) Prints;

// One for each symbol, of the run that starts there; NO_PRINT where that would leave its function.
Prints prints_in_order(Arena *arena, const Symbols *symbols);
void prints_make_set(Prints *prints);
// Those of one set that the other lacks.
Prints prints_without(Arena *arena, const Prints *set, const Prints *unwanted);
bool prints_hold(const Prints *set, Print print);
// Whether the sets have three quarters of their union in common, judged by a sample.
bool prints_nearly_equal(const Prints *left, const Prints *right);

// A print and a number that goes with it.
typedef uint64_t Posting;

static inline Posting posting_of(Print print, size_t number) {
    return (Posting)print << 32 | number;
}

static inline Print posting_print(Posting posting) {
    return (Print)(posting >> 32);
}

static inline uint32_t posting_number(Posting posting) {
    return (uint32_t)posting;
}

// By print; equal ones keep their order.
void postings_sort(Posting *postings, size_t count);

#endif
