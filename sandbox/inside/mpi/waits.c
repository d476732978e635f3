// The models of the Wait and Test families.
#include "mpi/checks.h"

#include <stdlib.h>
#include <string.h>

void batch_open(Batch *batch, int count, MPI_Request *requests, MPI_Status *statuses) {
    if (count > 1)
        buffer_check_list(requests, count, sizeof(MPI_Request), "requests");
    batch->count = requests && count > 0 ? count : 0;
    batch->requests = requests;
    batch->handles = batch->few_handles;
    batch->statuses = batch->few_statuses;
    batch->memory = NULL;
    if (batch->count > BATCH_FEW) {
        batch->memory = malloc((size_t)count * (sizeof(MPI_Status) + sizeof(MPI_Request)));
        if (!batch->memory)
            abort();
        batch->statuses = batch->memory;
        batch->handles = (MPI_Request *)(batch->statuses + count);
    }
    batch->ignores_statuses = statuses == MPI_STATUSES_IGNORE;
    if (!batch->ignores_statuses)
        batch->statuses = statuses;
    if (batch->count)
        memcpy(batch->handles, requests, (size_t)count * sizeof(MPI_Request));
}

int batch_close(Batch *batch, int result) {
    free(batch->memory);
    return call_checked(result);
}

// `count` requests have ended: those at `indexes`, or without indexes the first.
static int batch_finish(Batch *batch, int result, int count, const int *indexes) {
    if (result != MPI_SUCCESS || count <= 0)
        return batch_close(batch, result);
    record_lock();
    this_thread.call->waiting = WAITS_FOR_NOTHING;
    for (int i = 0; i < count; i++) {
        int index = indexes ? indexes[i] : i;
        if (index >= 0 && index < batch->count)
            request_end(batch->handles[index], &batch->requests[index], &batch->statuses[i],
                        batch->ignores_statuses);
    }
    record_unlock();
    return batch_close(batch, result);
}

// Says that the call waits until any one of these ends. One that is not followed might.
static void await_any(const MPI_Request *requests, int count) {
    record_lock();
    RecordCall *call = this_thread.call;
    uint64_t number = ++record->header.wait_number;
    bool all_followed = true;
    call->operation_count = 0;
    for (int i = 0; i < count; i++) {
        if (requests[i] == MPI_REQUEST_NULL)
            continue;
        int position = request_find(requests[i], &requests[i]);
        all_followed &= position >= 0;
        if (position < 0 || record->requests[position].flags & OPERATION_INACTIVE)
            continue;
        record->requests[position].awaited = number;
        if (!call->operation_count)
            call_wait_for(&record->requests[position]);
    }
    call->waiting = all_followed && call->operation_count ? WAITS_FOR_REQUEST : WAITS_FOR_NOTHING;
    record_unlock();
}

static bool has_ended(MPI_Request request) {
    int ended = 1;
    return !request || PMPI_Request_get_status(request, &ended, MPI_STATUS_IGNORE) != MPI_SUCCESS ||
           ended;
}

// From outside, a small send that has ended without its receive looks as stuck as a large one
// that has not. Waiting for one request after the other shows which is holding the call up.
static void await_each(const MPI_Request *requests, int count) {
    for (int i = 0; i < count; i++) {
        if (has_ended(requests[i]))
            continue;
        await_any(&requests[i], 1);
        while (!has_ended(requests[i]))
            continue;
    }
}

// A request that is not followed is noted as one that can end.
static void note_vain_test(const Batch *batch) {
    record_lock();
    poll_failed();
    for (int i = 0; poll_is_sampled() && i < batch->count; i++) {
        int position = request_find(batch->handles[i], &batch->requests[i]);
        if (position < 0 && batch->handles[i] != MPI_REQUEST_NULL)
            poll_note(&(Operation){0});
        else if (position >= 0 && !(record->requests[position].flags & OPERATION_INACTIVE))
            poll_note(&record->requests[position]);
    }
    record_unlock();
}

static int finish_test(Batch *batch, int result, int count, const int *indexes) {
    note_choice();
    if (result == MPI_SUCCESS && !count)
        note_vain_test(batch);
    return batch_finish(batch, result, count, indexes);
}

// What the library wrote there, if the call succeeded.
static int answer(int result, const int *place) {
    return result == MPI_SUCCESS ? *place : 0;
}

DECLARE_MODEL(Wait);
int model_Wait(MPI_Request *request, MPI_Status *status) {
    Batch batch;
    batch_open(&batch, 1, request, status);
    await_any(request, batch.count);
    return batch_finish(&batch, PMPI_Wait(request, batch.statuses), 1, NULL);
}

DECLARE_MODEL(Waitall);
int model_Waitall(int count, MPI_Request requests[], MPI_Status *statuses) {
    Batch batch;
    batch_open(&batch, count, requests, statuses);
    buffer_check_list(statuses, count, sizeof *statuses, "statuses");
    await_each(requests, batch.count);
    return batch_finish(&batch, PMPI_Waitall(count, requests, batch.statuses), count, NULL);
}

DECLARE_MODEL(Waitany);
int model_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status) {
    Batch batch;
    batch_open(&batch, count, requests, status);
    await_any(requests, batch.count);
    note_choice();
    return batch_finish(&batch, PMPI_Waitany(count, requests, index, batch.statuses), 1, index);
}

DECLARE_MODEL(Waitsome);
int model_Waitsome(int count, MPI_Request requests[], int *ended, int indexes[],
                   MPI_Status statuses[]) {
    Batch batch;
    batch_open(&batch, count, requests, statuses);
    await_any(requests, batch.count);
    note_choice();
    int result = PMPI_Waitsome(count, requests, ended, indexes, batch.statuses);
    return batch_finish(&batch, result, answer(result, ended), indexes);
}

DECLARE_MODEL(Test);
int model_Test(MPI_Request *request, int *flag, MPI_Status *status) {
    Batch batch;
    batch_open(&batch, 1, request, status);
    int result = PMPI_Test(request, flag, batch.statuses);
    return finish_test(&batch, result, answer(result, flag) ? 1 : 0, NULL);
}

DECLARE_MODEL(Testall);
int model_Testall(int count, MPI_Request requests[], int *flag, MPI_Status statuses[]) {
    Batch batch;
    batch_open(&batch, count, requests, statuses);
    buffer_check_list(statuses, count, sizeof *statuses, "statuses");
    int result = PMPI_Testall(count, requests, flag, batch.statuses);
    return finish_test(&batch, result, answer(result, flag) ? count : 0, NULL);
}

DECLARE_MODEL(Testany);
int model_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status) {
    Batch batch;
    batch_open(&batch, count, requests, status);
    int result = PMPI_Testany(count, requests, index, flag, batch.statuses);
    return finish_test(&batch, result, answer(result, flag) ? 1 : 0, index);
}

DECLARE_MODEL(Testsome);
int model_Testsome(int count, MPI_Request requests[], int *ended, int indexes[],
                   MPI_Status statuses[]) {
    Batch batch;
    batch_open(&batch, count, requests, statuses);
    int result = PMPI_Testsome(count, requests, ended, indexes, batch.statuses);
    return finish_test(&batch, result, answer(result, ended), indexes);
}
