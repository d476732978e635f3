#include "forgery.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const NAMES[] = {"",         "MPI_Send",  "MPI_Recv",    "MPI_Irecv",
                                    "MPI_Wait", "MPI_Bcast", "MPI_Barrier", "MPI_Finalize"};

static int open_record(void *context, int rank) {
    const Job *job = context;
    return job->files[rank] < 0 ? -1 : dup(job->files[rank]);
}

// Each function has one site, whose only frame is 100 times its number.
static RecordCall *enter(Record *record, int function, Waiting waiting) {
    record->header.version += 2;
    record->header.calls[0] =
        (RecordCall){.used = true, .function = function, .site = function - 1, .waiting = waiting};
    return &record->header.calls[0];
}

static void start_rank(Record *record) {
    record->header = (RecordHeader){.magic = RECORD_MAGIC,
                                    .phase = PHASE_RUNNING,
                                    .site_count = FUNCTION_END - 1,
                                    .communicator_count = 1};
    for (uint32_t function = 1; function < FUNCTION_END; function++) {
        snprintf(record->names[function].text, RECORD_NAME_SIZE, "%s", NAMES[function]);
        record->sites[function - 1] = (RecordSite){function, {1, {100 * function}}, 1, 0};
    }
    record->communicators[0] =
        (RecordCommunicator){.id = COMMUNICATOR_WORLD, .members = {(1 << JOB_RANKS) - 1}};
    enter(record, FINALIZE, WAITS_FOR_FINALIZE);
}

int job_set_up(void **state) {
    Job *job = *state = xalloc(sizeof *job);
    for (int rank = 0; rank < JOB_RANKS; rank++) {
        int fd = job->files[rank] = memfd_create("record", 0);
        if (fd < 0 || ftruncate(fd, sizeof(Record)) != 0)
            return -1;
        job->ranks[rank] = mmap(NULL, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        start_rank(job->ranks[rank]);
    }
    job->source = (ProbeSource){.ranks = JOB_RANKS, .open_record = open_record, .context = job};
    job->watch = deadlock_watch_new(&job->source);
    return 0;
}

int job_tear_down(void **state) {
    Job *job = *state;
    for (int rank = 0; rank < JOB_RANKS; rank++) {
        munmap(job->ranks[rank], sizeof(Record));
        fd_dispose(&job->files[rank]);
    }
    deadlock_watch_dispose(&job->watch);
    json_dispose(&job->report);
    free(job);
    return 0;
}

RecordChannel *job_channel(Job *job, int rank, int peer, int tag) {
    Record *record = job->ranks[rank];
    RecordChannel *channel = record->channels, *end = channel + record->header.channel_count;
    while (channel < end && (channel->peer != peer || channel->tag != tag))
        channel++;
    if (channel == end) {
        *channel = (RecordChannel){
            .communicator = COMMUNICATOR_WORLD, .peer = peer, .tag = tag, .function = SEND};
        record->header.channel_count++;
    }
    return channel;
}

static Operation operation_of(OperationKind kind, int function, int peer, int tag) {
    return (Operation){.communicator = COMMUNICATOR_WORLD,
                       .number = RECORD_REQUESTS + 1,
                       .peer = peer,
                       .local_peer = peer,
                       .tag = tag,
                       .function = function,
                       .site = function - 1,
                       .kind = kind};
}

static Operation *block_in(Job *job, int rank, Operation operation) {
    RecordCall *call = enter(job->ranks[rank], operation.function, WAITS_FOR_OPERATIONS);
    call->operations[call->operation_count++] = operation;
    return call->operations;
}

Operation *job_send(Job *job, int rank, int peer, int tag) {
    Operation *send = block_in(job, rank, operation_of(OPERATION_SEND, SEND, peer, tag));
    send->number = ++job_channel(job, rank, peer, tag)->sent;
    return send;
}

Operation *job_receive(Job *job, int rank, int peer, int tag) {
    return block_in(job, rank, operation_of(OPERATION_RECEIVE, RECV, peer, tag));
}

Operation *job_collective(Job *job, int rank, int function, int root) {
    RecordCommunicator *world = job->ranks[rank]->communicators;
    Operation *collective =
        block_in(job, rank, operation_of(OPERATION_COLLECTIVE, function, PEER_NONE, 0));
    collective->local_peer = root;
    collective->number = ++world->collectives;
    world->history[collective->number % RECORD_HISTORY] =
        (RecordCollective){function, root, function - 1};
    return collective;
}

Operation *job_post(Job *job, int rank, int peer, int tag) {
    Record *record = job->ranks[rank];
    Operation *request = &record->requests[record->header.request_count++];
    *request = operation_of(OPERATION_RECEIVE, IRECV, peer, tag);
    request->number = record->header.request_count;
    return request;
}

void job_wait_for_posted(Job *job, int rank) {
    Record *record = job->ranks[rank];
    RecordCall *call = enter(record, WAIT, WAITS_FOR_REQUEST);
    call->operations[call->operation_count++] = record->requests[0];
    record->header.wait_number++;
    for (uint32_t i = 0; i < record->header.request_count; i++)
        record->requests[i].awaited = record->header.wait_number;
}

bool job_poll(Job *job, int polls, int stopped) {
    bool certain = false;
    for (int i = 0; i < polls && !certain; i++) {
        for (int rank = 0; rank < JOB_RANKS; rank++)
            job->ranks[rank]->header.turns += rank == stopped ? 0 : 1000;
        job->now += 0.025;
        certain = deadlock_watch_poll(job->watch, job->now);
    }
    return certain;
}

json_t *job_report(Job *job, int rank) {
    json_dispose(&job->report);
    job->report = probe_report(&job->source, job->watch);
    return json_array_get(json_object_get(job->report, "ranks"), (size_t)rank);
}

const char *job_cause(Job *job) {
    deadlock_watch_dispose(&job->watch);
    job->watch = deadlock_watch_new(&job->source);
    job_poll(job, 30, -1);
    job_report(job, 0);
    const char *cause = json_get_text(json_object_get(job->report, "deadlock"), "cause");
    return cause ? cause : "";
}
