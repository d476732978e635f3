// The models of the sends: four modes, each blocking, immediate and persistent.
#include "mpi/checks.h"

typedef enum { MODE_STANDARD, MODE_SYNCHRONOUS, MODE_BUFFERED, MODE_READY } Mode;

static __typeof__(PMPI_Send) *const BLOCKING[] = {PMPI_Send, PMPI_Ssend, PMPI_Bsend, PMPI_Rsend};
static __typeof__(PMPI_Isend) *const IMMEDIATE[] = {PMPI_Isend, PMPI_Issend, PMPI_Ibsend,
                                                    PMPI_Irsend};
static __typeof__(PMPI_Isend) *const PERSISTENT[] = {PMPI_Send_init, PMPI_Ssend_init,
                                                     PMPI_Bsend_init, PMPI_Rsend_init};

typedef struct {
    const void *buffer;
    int count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;
} Message;

static int attached_bytes;

DECLARE_MODEL(Buffer_attach);
int model_Buffer_attach(void *buffer, int size) {
    attached_bytes = size;
    return PMPI_Buffer_attach(buffer, size);
}

// Open MPI sends a small message without the buffer, if it can go at once.
static void check_attached(const Operation *send) {
    if (send->peer != PEER_NONE && send->bytes > (uint64_t)attached_bytes)
        REPORT(SEVERITY_UNTIDY, "%s sends %llu bytes, but MPI_Buffer_attach has given it only %d",
               site_function(send->site), (unsigned long long)send->bytes, attached_bytes);
}

// Changes the mode where the settings ask for it.
static Transfer prepare(Mode *mode, const Message *message, unsigned use) {
    Transfer send = transfer_of(OPERATION_SEND, message->comm, message->peer, message->tag,
                                message_bytes(message->count, message->type));
    if (*mode == MODE_STANDARD && settings_synchronous_sends()) {
        *mode = MODE_SYNCHRONOUS;
        send.operation.flags |= OPERATION_MADE_SYNCHRONOUS;
    }
    if (*mode == MODE_SYNCHRONOUS)
        send.operation.flags |= OPERATION_SYNCHRONOUS;
    if (*mode == MODE_BUFFERED)
        send.operation.flags |= OPERATION_MAY_END_ALONE;
    if (*mode == MODE_BUFFERED && !(use & USE_LATER))
        check_attached(&send.operation);
    transfer_use(&send, message->buffer, message->count, message->type, use);
    return send;
}

static int send_blocking(Mode mode, Message message) {
    Transfer send = prepare(&mode, &message, 0);
    perturb();
    record_lock();
    transfer_start(&send);
    call_wait_for(&send.operation);
    log_wait(LOG_MESSAGES, send.data.logged);
    record_unlock();
    if (mode == MODE_SYNCHRONOUS)
        clock_note_news();
    return call_checked(BLOCKING[mode](message.buffer, message.count, message.type, message.peer,
                                       message.tag, message.comm));
}

static int send_with_request(Mode mode, bool persistent, Message message, MPI_Request *request) {
    Transfer send = prepare(&mode, &message, persistent ? USE_LATER : 0);
    if (!persistent)
        perturb();
    int result = (persistent ? PERSISTENT : IMMEDIATE)[mode](message.buffer, message.count,
                                                             message.type, message.peer,
                                                             message.tag, message.comm, request);
    return request_follow(result, &send, persistent, request);
}

#define MESSAGE_PARAMETERS                                                                         \
    const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm
#define MESSAGE ((Message){buf, count, datatype, dest, tag, comm})

#define MODEL_SENDS(mode, blocking, immediate, persistent)                                         \
    DECLARE_MODEL(blocking);                                                                       \
    DECLARE_MODEL(immediate);                                                                      \
    DECLARE_MODEL(persistent);                                                                     \
    int model_##blocking(MESSAGE_PARAMETERS) {                                                     \
        return send_blocking(mode, MESSAGE);                                                       \
    }                                                                                              \
    int model_##immediate(MESSAGE_PARAMETERS, MPI_Request *request) {                              \
        return send_with_request(mode, false, MESSAGE, request);                                   \
    }                                                                                              \
    int model_##persistent(MESSAGE_PARAMETERS, MPI_Request *request) {                             \
        return send_with_request(mode, true, MESSAGE, request);                                    \
    }

MODEL_SENDS(MODE_STANDARD, Send, Isend, Send_init)
MODEL_SENDS(MODE_SYNCHRONOUS, Ssend, Issend, Ssend_init)
MODEL_SENDS(MODE_BUFFERED, Bsend, Ibsend, Bsend_init)
MODEL_SENDS(MODE_READY, Rsend, Irsend, Rsend_init)
