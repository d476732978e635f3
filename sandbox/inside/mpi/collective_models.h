// Makes the models of collectives, which check their arguments before the call and count their
// traffic after it.
#ifndef INSIDE_MPI_COLLECTIVE_MODELS_H
#define INSIDE_MPI_COLLECTIVE_MODELS_H

#include "mpi/checks.h"

#define SAME(at, n, of) ((Buffer){.start = (at), .count = (n), .type = (of)})
#define VARIED(at, list, places, of)                                                               \
    ((Buffer){.start = (at), .counts = (list), .offsets = (places), .type = (of)})
#define TYPED(at, list, of) ((Buffer){.start = (at), .counts = (list), .types = (of)})
#define LISTED(...) __VA_ARGS__

#define MODEL(name, parameters, arguments, checking, counting)                                     \
    DECLARE_MODEL(name);                                                                           \
    int model_##name parameters {                                                                  \
        (checking);                                                                                \
        int result = PMPI_##name arguments;                                                        \
        if (result == MPI_SUCCESS)                                                                 \
            (counting);                                                                            \
        return result;                                                                             \
    }

// A collective and its immediate twin. The lists leave out the communicator, which ends both.
#define MODELS(name, twin, parameters, arguments, checking, counting)                              \
    MODEL(name, (LISTED parameters, MPI_Comm comm), (LISTED arguments, comm), checking, counting)  \
    MODEL(twin, (LISTED parameters, MPI_Comm comm, MPI_Request * request),                         \
          (LISTED arguments, comm, request), checking, counting)

#endif
