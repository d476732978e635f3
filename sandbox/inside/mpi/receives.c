// The models of receives, probes and exchanges.
#include "mpi/checks.h"

// A receive with a wildcard needs the status, even if the program does not.
static MPI_Status *kept(Transfer *receive, MPI_Status *status, MPI_Status *own) {
    receive->data.ignores_status = status == MPI_STATUS_IGNORE;
    return status == MPI_STATUS_IGNORE ? own : status;
}

static Transfer receive_of(void *into, int count, MPI_Datatype type, int source, int tag,
                           MPI_Comm comm, unsigned use) {
    Transfer receive =
        transfer_of(OPERATION_RECEIVE, comm, source, tag, message_bytes(count, type));
    transfer_use(&receive, into, count, type, use | USE_WRITES | USE_AT_MOST);
    return receive;
}

static void begin_blocking(Transfer *transfer) {
    record_lock();
    transfer_start(transfer);
    call_wait_for(&transfer->operation);
    log_wait(LOG_MESSAGES, transfer->data.logged);
    record_unlock();
}

static int end_blocking(int result, const Transfer *receive, const MPI_Status *status) {
    if (call_checked(result) != MPI_SUCCESS)
        return result;
    record_lock();
    pending_end(NULL, PEER_ANY, status);
    transfer_end(receive, status);
    this_thread.call->waiting = WAITS_FOR_NOTHING;
    record_unlock();
    return result;
}

DECLARE_MODEL(Recv);
int model_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
               MPI_Status *status) {
    Transfer receive = receive_of(buf, count, datatype, source, tag, comm, 0);
    MPI_Status own;
    status = kept(&receive, status, &own);
    begin_blocking(&receive);
    int result = PMPI_Recv(buf, count, datatype, source, tag, comm, status);
    return end_blocking(result, &receive, status);
}

DECLARE_MODEL(Irecv);
int model_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                MPI_Request *request) {
    Transfer receive = receive_of(buf, count, datatype, source, tag, comm, 0);
    int result = PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
    return request_follow(result, &receive, false, request);
}

DECLARE_MODEL(Recv_init);
int model_Recv_init(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                    MPI_Request *request) {
    Transfer receive = receive_of(buf, count, datatype, source, tag, comm, USE_LATER);
    int result = PMPI_Recv_init(buf, count, datatype, source, tag, comm, request);
    return request_follow(result, &receive, true, request);
}

DECLARE_MODEL(Probe);
int model_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status) {
    Transfer probe = transfer_of(OPERATION_PROBE, comm, source, tag, 0);
    begin_blocking(&probe);
    clock_note_news();
    return PMPI_Probe(source, tag, comm, status);
}

static int end_vain_probe(const Transfer *probe) {
    record_lock();
    poll_failed();
    if (poll_is_sampled())
        poll_note(&probe->operation);
    record_unlock();
    return MPI_SUCCESS;
}

DECLARE_MODEL(Iprobe);
int model_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
    note_choice();
    int result = PMPI_Iprobe(source, tag, comm, flag, status);
    if (result == MPI_SUCCESS && !*flag)
        return end_vain_probe((Transfer[]){transfer_of(OPERATION_PROBE, comm, source, tag, 0)});
    clock_note_news();
    return result;
}

// A matched probe takes the message out of its channel, as a receive does.
DECLARE_MODEL(Mprobe);
int model_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
    Transfer receive = transfer_of(OPERATION_RECEIVE, comm, source, tag, 0);
    MPI_Status own;
    status = kept(&receive, status, &own);
    begin_blocking(&receive);
    return end_blocking(PMPI_Mprobe(source, tag, comm, message, status), &receive, status);
}

DECLARE_MODEL(Improbe);
int model_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                  MPI_Status *status) {
    Transfer receive = transfer_of(OPERATION_RECEIVE, comm, source, tag, 0);
    MPI_Status own;
    status = kept(&receive, status, &own);
    note_choice();
    int result = PMPI_Improbe(source, tag, comm, flag, message, status);
    if (result == MPI_SUCCESS && !*flag)
        return end_vain_probe(&receive);
    begin_blocking(&receive);
    return end_blocking(result, &receive, status);
}

static void begin_exchange(Transfer *receive, const void *from, int count, MPI_Datatype type,
                           int dest, int tag, MPI_Comm comm) {
    Transfer send = transfer_of(OPERATION_SEND, comm, dest, tag, message_bytes(count, type));
    transfer_use(&send, from, count, type, 0);
    perturb();
    begin_blocking(&send);
    begin_blocking(receive);
}

DECLARE_MODEL(Sendrecv);
int model_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                   void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                   MPI_Comm comm, MPI_Status *status) {
    Transfer receive = receive_of(recvbuf, recvcount, recvtype, source, recvtag, comm, 0);
    MPI_Status own;
    status = kept(&receive, status, &own);
    begin_exchange(&receive, sendbuf, sendcount, sendtype, dest, sendtag, comm);
    int result = PMPI_Sendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount,
                               recvtype, source, recvtag, comm, status);
    return end_blocking(result, &receive, status);
}

DECLARE_MODEL(Sendrecv_replace);
int model_Sendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                           int source, int recvtag, MPI_Comm comm, MPI_Status *status) {
    Transfer receive = receive_of(buf, count, datatype, source, recvtag, comm, 0);
    MPI_Status own;
    status = kept(&receive, status, &own);
    begin_exchange(&receive, NULL, count, datatype, dest, sendtag, comm);
    int result =
        PMPI_Sendrecv_replace(buf, count, datatype, dest, sendtag, source, recvtag, comm, status);
    return end_blocking(result, &receive, status);
}

#if OMPI_MAJOR_VERSION >= 5
// One request for two transfers is not followed; its traffic is counted at once.
static void count_immediate_exchange(int count, MPI_Datatype type, int dest, int tag, int source,
                                     MPI_Comm comm) {
    Transfer send = transfer_of(OPERATION_SEND, comm, dest, tag, message_bytes(count, type));
    perturb();
    record_lock();
    transfer_start(&send);
    record->header.messages_received += source != MPI_PROC_NULL;
    record->header.gaps |= GAP_MESSAGES;
    record_unlock();
}

DECLARE_MODEL(Isendrecv);
int model_Isendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest,
                    int sendtag, void *recvbuf, int recvcount, MPI_Datatype recvtype, int source,
                    int recvtag, MPI_Comm comm, MPI_Request *request) {
    count_immediate_exchange(sendcount, sendtype, dest, sendtag, source, comm);
    return PMPI_Isendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype,
                          source, recvtag, comm, request);
}

DECLARE_MODEL(Isendrecv_replace);
int model_Isendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                            int source, int recvtag, MPI_Comm comm, MPI_Request *request) {
    count_immediate_exchange(count, datatype, dest, sendtag, source, comm);
    return PMPI_Isendrecv_replace(buf, count, datatype, dest, sendtag, source, recvtag, comm,
                                  request);
}
#endif
