// Notices a buffer that is changed while it is being sent, which works or fails by timing.
#include "common/events.h"
#include "mpi/state.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

// A mistake shows in a loop's first rounds, and the rest are to cost nothing.
enum { SENDS_CHECKED = 256, BYTES_CHECKED = 4096 };

static int sends_seen;

// Through a pipe, since the buffer may be unmapped by now, or on a GPU; and past the sanitizers.
static bool hash_bytes(uint64_t *out, const void *start, size_t size) {
    uint64_t words[BYTES_CHECKED / sizeof(uint64_t)] = {0};
    int ends[2];
    if (syscall(SYS_pipe2, ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    bool copied = syscall(SYS_write, ends[1], start, size) == (long)size &&
                  syscall(SYS_read, ends[0], words, size) == (long)size;
    close(ends[0]);
    close(ends[1]);
    *out = 0;
    for (size_t i = 0; i * sizeof *words < size; i++)
        *out = hash_mix(*out, words[i]);
    return copied;
}

// The program may write into the gaps of a type that has some.
static bool has_no_gaps(MPI_Datatype type) {
    int integers, addresses, types, combiner;
    MPI_Count lower, extent;
    return PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner) == MPI_SUCCESS &&
           combiner == MPI_COMBINER_NAMED &&
           PMPI_Type_get_extent_x(type, &lower, &extent) == MPI_SUCCESS &&
           (uint64_t)extent == message_bytes(1, type);
}

SendBuffer buffer_note(const void *start, uint64_t bytes, MPI_Datatype type) {
    SendBuffer buffer = {start, bytes < BYTES_CHECKED ? bytes : BYTES_CHECKED, 0};
    if (!bytes || __atomic_load_n(&sends_seen, __ATOMIC_RELAXED) >= SENDS_CHECKED)
        return (SendBuffer){0};
    __atomic_add_fetch(&sends_seen, 1, __ATOMIC_RELAXED);
    return has_no_gaps(type) && hash_bytes(&buffer.hash, start, buffer.size) ? buffer
                                                                             : (SendBuffer){0};
}

void buffer_check(const SendBuffer *buffer) {
    uint64_t hash;
    if (!buffer->size || !hash_bytes(&hash, buffer->start, buffer->size) || hash == buffer->hash)
        return;
    Text event = {0};
    Frames frames;
    frames_collect(&frames);
    event_begin(&event, "warning");
    event_put_text(&event, "text",
                   "the buffer of a send was changed before this call completed the send, so the "
                   "receiver may get the new values");
    event_put_frames(&event, &frames);
    event_send(&event);
}

// The program may learn here that a send is over, without completing its request.
DECLARE_MODEL(Request_get_status);
int model_Request_get_status(MPI_Request request, int *flag, MPI_Status *status) {
    record_lock();
    request_release_buffer(request);
    record_unlock();
    return PMPI_Request_get_status(request, flag, status);
}
