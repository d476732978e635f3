// What the generated wrappers use. Each MPI function has one, under its MPI_ and its PMPI_ name:
// it calls call_enter, then the function's model if it has one or else the library, then
// call_leave.
#ifndef INSIDE_MPI_WRAPPERS_H
#define INSIDE_MPI_WRAPPERS_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "mpi/record.h"

#include <mpi.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

typedef enum {
    FUNCTION_ANY_TIME = 1, // allowed outside MPI_Init and MPI_Finalize, and never waits
    FUNCTION_STARTS = 2,
    FUNCTION_ABORTS = 4,
    FUNCTION_MESSAGES = 8, // sends or receives; without a model, that leaves a gap
    FUNCTION_COLLECTIVE = 16,
    FUNCTION_MOVES_DATA = 32,
    FUNCTION_NEIGHBOURS = 64,
    FUNCTION_LOCAL = 128, // its model may run in a callback too
    FUNCTION_HEARS = 256, // without a model, it may tell this rank what another has done
} FunctionFlag;

typedef struct {
    const char *name; // with the P of PMPI_
    uint16_t id, flags;
    void *model, *real;
} Function;

typedef enum {
    PASSAGE_INNER = 0,    // the library's or the probe's own call
    PASSAGE_OUTER = 1,    // the rank is now in this call
    PASSAGE_MODELLED = 2, // to be followed by its model
} Passage;

typedef struct {
    void *target; // the model or the library's function
    unsigned passage;
} Call;

// `caller` and `base` are the wrapper's return and frame addresses.
Call call_enter(Function *function, const void *caller, const void *base);
void call_leave(unsigned passage);
// The first thing in the wrapper of a call that polls.
void polls_look_at_program(const void *base);

// A call's arguments, as far as they say whether it moves data.
typedef struct {
    MPI_Comm comm;
    int to, from; // MPI_ANY_SOURCE in a collective
    int root;     // or ROOT_NONE
    bool has_items;
    const int *counts; // by rank, or NULL
} Movement;

// After the call has succeeded.
void effect_note(const Movement *movement);

// Around a collective. `request` is NULL for a blocking one, `made` unless it makes a communicator.
void collective_begin(MPI_Comm comm, int root);
void collective_end(int result, MPI_Comm comm, const MPI_Request *request, const MPI_Comm *made);
// `allocated` is where the library has put the address of the memory, if it chose that itself.
void window_made(MPI_Win handle, MPI_Comm comm, const void *start, const void *allocated,
                 MPI_Aint size, int unit);

typedef enum { HANDLE_Comm, HANDLE_Group, HANDLE_Op, HANDLE_Datatype } HandleKind;

void handle_made(HandleKind kind, const void *handle);
void handle_freed(const void *handle);

#pragma GCC visibility pop

// Declares the model of MPI_NAME. A wrapper finds it by a weak reference.
#define DECLARE_MODEL(name)                                                                        \
    __attribute__((visibility("hidden"))) __typeof__(PMPI_##name) model_##name

#endif
