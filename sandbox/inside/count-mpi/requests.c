// The calls on requests.
#include "count-mpi/operations.h"

#include <stdlib.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between versions

static void *requests;

void request_add(Operation *operation, MPI_Request *handle) {
    operation->handle = *handle;
    handles_add(&requests, operation);
}

static Operation *operation_of(MPI_Request handle) {
    return handle == MPI_REQUEST_NULL ? NULL : handles_find(&requests, handle);
}

static int complete(MPI_Request *handle, MPI_Status *status) {
    Operation *operation = operation_of(*handle);
    if (!operation && *handle != MPI_REQUEST_NULL)
        goal_await(&(Goal){1, handle, &operation, .needs_all = true});
    if (!operation || !operation->is_active)
        return PMPI_Wait(handle, status);
    operation_await(operation);
    operation->is_active = false;
    if (operation->is_persistent)
        return PMPI_Wait(&operation->real, status);
    handles_remove(&requests, *handle);
    if (*handle != operation->real)
        PMPI_Request_free(handle);
    int result = PMPI_Wait(&operation->real, status);
    *handle = MPI_REQUEST_NULL;
    free(operation);
    return result;
}

static int complete_all(int count, MPI_Request *handles, MPI_Status *statuses) {
    bool has_failed = false;
    for (int i = 0; i < count; i++) {
        MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[i];
        int result = complete(&handles[i], status);
        has_failed = has_failed || result != MPI_SUCCESS;
        if (status != MPI_STATUS_IGNORE)
            status->MPI_ERROR = result;
    }
    return has_failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
}

typedef enum { WAIT_FOR_ANY, POLL_FOR_ANY, POLL_FOR_ALL } Wish;

static bool is_met(int *chosen, int count, const MPI_Request *handles, Wish wish, Call *call) {
    Operation **operations = allocate((size_t)count * sizeof *operations);
    for (int i = 0; i < count; i++)
        operations[i] = operation_of(handles[i]);
    Goal goal = {count, handles, operations, .needs_all = wish == POLL_FOR_ALL};
    bool met = true;
    if (wish == WAIT_FOR_ANY)
        goal_await(&goal);
    else
        met = goal_poll(&goal, call);
    free(operations);
    *chosen = met ? goal.chosen : MPI_UNDEFINED;
    return met;
}

static int complete_one(MPI_Request *handles, int index, MPI_Status *status) {
    MPI_Request none = MPI_REQUEST_NULL;
    return complete(index == MPI_UNDEFINED ? &none : &handles[index], status);
}

int MPI_Wait(MPI_Request *handle, MPI_Status *status) {
    FOLLOW(call);
    return call.is_followed ? complete(handle, status) : PMPI_Wait(handle, status);
}

int MPI_Waitall(int count, MPI_Request *handles, MPI_Status *statuses) {
    FOLLOW(call);
    return call.is_followed ? complete_all(count, handles, statuses)
                            : PMPI_Waitall(count, handles, statuses);
}

int MPI_Waitany(int count, MPI_Request *handles, int *index, MPI_Status *status) {
    FOLLOW(call);
    if (!call.is_followed)
        return PMPI_Waitany(count, handles, index, status);
    is_met(index, count, handles, WAIT_FOR_ANY, &call);
    return complete_one(handles, *index, status);
}

POLLS int MPI_Testany(int count, MPI_Request *handles, int *index, int *has_ended,
                      MPI_Status *status) {
    FOLLOW_POLL(call);
    if (!call.is_followed)
        return PMPI_Testany(count, handles, index, has_ended, status);
    *has_ended = is_met(index, count, handles, POLL_FOR_ANY, &call);
    return *has_ended ? complete_one(handles, *index, status) : MPI_SUCCESS;
}

POLLS int MPI_Test(MPI_Request *handle, int *has_ended, MPI_Status *status) {
    FOLLOW_POLL(call);
    if (!call.is_followed)
        return PMPI_Test(handle, has_ended, status);
    *has_ended = is_met(&(int){0}, 1, handle, POLL_FOR_ALL, &call);
    return *has_ended ? complete(handle, status) : MPI_SUCCESS;
}

POLLS int MPI_Testall(int count, MPI_Request *handles, int *have_ended, MPI_Status *statuses) {
    FOLLOW_POLL(call);
    if (!call.is_followed)
        return PMPI_Testall(count, handles, have_ended, statuses);
    *have_ended = is_met(&(int){0}, count, handles, POLL_FOR_ALL, &call);
    return *have_ended ? complete_all(count, handles, statuses) : MPI_SUCCESS;
}

// One at a time, in the order in which they have ended.
static int complete_some(int count, MPI_Request *handles, int *ended, int *indices,
                         MPI_Status *statuses, Wish wish, Call *call) {
    int index;
    *ended = is_met(&index, count, handles, wish, call);
    if (*ended && index == MPI_UNDEFINED)
        *ended = MPI_UNDEFINED;
    if (*ended != 1)
        return MPI_SUCCESS;
    indices[0] = index;
    return complete_all(1, &handles[index], statuses);
}

int MPI_Waitsome(int count, MPI_Request *handles, int *ended, int *indices, MPI_Status *statuses) {
    FOLLOW(call);
    return call.is_followed
               ? complete_some(count, handles, ended, indices, statuses, WAIT_FOR_ANY, &call)
               : PMPI_Waitsome(count, handles, ended, indices, statuses);
}

POLLS int MPI_Testsome(int count, MPI_Request *handles, int *ended, int *indices,
                       MPI_Status *statuses) {
    FOLLOW_POLL(call);
    return call.is_followed
               ? complete_some(count, handles, ended, indices, statuses, POLL_FOR_ANY, &call)
               : PMPI_Testsome(count, handles, ended, indices, statuses);
}

POLLS int MPI_Request_get_status(MPI_Request handle, int *has_ended, MPI_Status *status) {
    FOLLOW_POLL(call);
    Operation *operation = call.is_followed ? operation_of(handle) : NULL;
    if (!operation || !operation->is_active)
        return PMPI_Request_get_status(handle, has_ended, status);
    if (!(*has_ended = is_met(&(int){0}, 1, &handle, POLL_FOR_ALL, &call)))
        return MPI_SUCCESS;
    operation_await(operation);
    int result;
    do
        result = PMPI_Request_get_status(operation->real, has_ended, status);
    while (result == MPI_SUCCESS && !*has_ended);
    return result;
}

static int start(MPI_Request *handle, const Call *call) {
    Operation *operation = call->is_followed ? operation_of(*handle) : NULL;
    return operation ? operation_start(operation, call) : PMPI_Start(handle);
}

int MPI_Start(MPI_Request *handle) {
    FOLLOW(call);
    return start(handle, &call);
}

int MPI_Startall(int count, MPI_Request *handles) {
    FOLLOW(call);
    int result = MPI_SUCCESS;
    for (int i = 0; i < count && result == MPI_SUCCESS; i++)
        result = start(&handles[i], &call);
    return result;
}

int MPI_Cancel(MPI_Request *handle) {
    FOLLOW(call);
    Operation *operation = call.is_followed ? operation_of(*handle) : NULL;
    if (!operation)
        return PMPI_Cancel(handle);
    if (operation->is_active)
        operation_cancel(operation);
    return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request *handle) {
    FOLLOW(call);
    Operation *operation = call.is_followed ? operation_of(*handle) : NULL;
    if (!operation)
        return PMPI_Request_free(handle);
    handles_remove(&requests, *handle);
    if (*handle != operation->real)
        PMPI_Request_free(handle);
    *handle = MPI_REQUEST_NULL;
    operation_abandon(operation);
    return MPI_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
