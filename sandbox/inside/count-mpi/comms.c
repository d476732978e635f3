#include "count-mpi/comms.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static CountGuard guard;
static void *comms;

void *allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        abort();
    return memory;
}

uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u + 1;
    return hash ^ hash >> 29;
}

static int by_handle(const void *a, const void *b) {
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    return (first > second) - (first < second);
}

void handles_add(void **tree, void *thing) {
    pargrade_count_lock(&guard);
    void **slot = tsearch(thing, tree, by_handle);
    if (!slot)
        abort();
    *slot = thing;
    pargrade_count_unlock(&guard);
}

void *handles_find(void **tree, const void *handle) {
    pargrade_count_lock(&guard);
    void **slot = tfind(&handle, tree, by_handle), *thing = slot ? *slot : NULL;
    pargrade_count_unlock(&guard);
    return thing;
}

void handles_remove(void **tree, const void *handle) {
    pargrade_count_lock(&guard);
    tdelete(&handle, tree, by_handle);
    pargrade_count_unlock(&guard);
}

// Fills in the world's ranks, and gives their hash. It frees the group.
static uint64_t translate(int *out, MPI_Group group, int size) {
    MPI_Group world;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    int *ranks = allocate((size_t)size * sizeof *ranks);
    for (int i = 0; i < size; i++)
        ranks[i] = i;
    PMPI_Group_translate_ranks(group, size, ranks, world, out);
    free(ranks);
    PMPI_Group_free(&world);
    PMPI_Group_free(&group);
    uint64_t hash = 0;
    for (int i = 0; i < size; i++)
        hash = mix(hash, (uint64_t)out[i]);
    return hash;
}

static Comm *describe(MPI_Comm handle, uint64_t origin) {
    int has_two_sides, size, remote_size = 0;
    MPI_Group group;
    PMPI_Comm_test_inter(handle, &has_two_sides);
    PMPI_Comm_size(handle, &size);
    if (has_two_sides)
        PMPI_Comm_remote_size(handle, &remote_size);
    Comm *comm = allocate(sizeof *comm + (size_t)(size + remote_size) * sizeof(int));
    *comm = (Comm){.handle = handle,
                   .size = size + remote_size,
                   .has_two_sides = has_two_sides,
                   .peer_count = has_two_sides ? remote_size : size};
    PMPI_Comm_rank(handle, &comm->rank);
    PMPI_Comm_group(handle, &group);
    comm->name = origin + translate(comm->peers, group, size);
    if (has_two_sides) {
        PMPI_Comm_remote_group(handle, &group);
        comm->name += translate(comm->peers, group, remote_size);
    }
    handles_add(&comms, comm);
    return comm;
}

void comms_start(void) {
    describe(MPI_COMM_WORLD, 1);
    describe(MPI_COMM_SELF, 2);
}

Comm *comm_known_as(const void *handle) {
    return handles_find(&comms, handle);
}

// One that was made in a rare way is named by its ranks alone.
Comm *comm_of(MPI_Comm handle) {
    if (!handle || handle == MPI_COMM_NULL)
        return NULL;
    Comm *comm = comm_known_as(handle);
    return comm ? comm : describe(handle, 0);
}

void comm_adopt(MPI_Comm handle, const Comm *parent) {
    if (handle != MPI_COMM_NULL)
        describe(handle, mix(parent->name, parent->collectives));
}

void comm_copy_for(const void *window, const Comm *parent) {
    size_t size = sizeof *parent + (size_t)parent->peer_count * sizeof(int);
    Comm *copy = memcpy(allocate(size), parent, size);
    copy->handle = window;
    copy->name = mix(parent->name, parent->collectives);
    handles_add(&comms, copy);
}

void comm_forget(const void *handle) {
    Comm *comm = comm_known_as(handle);
    handles_remove(&comms, handle);
    free(comm);
}
