// The functions that a preprocessed mpi.h declares.
#ifndef PROBE_PROTOTYPES_H
#define PROBE_PROTOTYPES_H

#include "base/vec.h"

// `int ranges[][3]` has the type "int" and the suffix "[ ] [ 3 ]": tokens are joined by spaces.
typedef struct {
    const char *type, *name, *suffix;
} Parameter;

typedef struct {
    const char *result;
    const char *name; // without "MPI_"
    VEC(Parameter) parameters;
    bool variadic;
} Prototype;

typedef VEC(Prototype) Prototypes;

// Each function that has a PMPI_ name, once. What cannot be understood is left out.
void prototypes_read(Prototypes *out, Arena *arena, Bytes header);
bool prototypes_have(const Prototypes *list, const char *name);

#endif
