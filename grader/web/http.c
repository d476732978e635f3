// The HTTP server. One thread does all reading and writing and never waits for the database, so
// the time at which a hand-in's last byte arrives is exact. All else is done by other threads,
// while the connection is suspended: several for requests that read, and one for those that write,
// which the database takes one at a time anyway. So pages are served while hand-ins wait for its
// lock. Sign-ins that wait for another site have threads of their own.
#include "web/connections.h"
#include "web/events.h"
#include "web/gate.h"
#include "web/shares.h"
#include "web/spool.h"
#include "web/wire.h"

#include "base/clock.h"

#include <glib.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

enum {
    READERS = 6,
    CALLERS = 16,
    MOST_CONNECTIONS = 4000,
    LARGEST_HEAD = 24 * 1024,
    TIME_TO_FINISH = 3,
    MOST_DISCARDED = 256 * MIB
};

typedef struct {
    CourseSite *site;
    const WebOptions *options;
    GThreadPool *readers, *writer, *callers;
    Events *events;
    Shares *shares;
    atomic_int unanswered; // requests that write, and have come whole
} Web;

// Only a large body waits to be admitted before it is read.
typedef enum { PHASE_ADMITTING, PHASE_READING, PHASE_QUEUING, PHASE_ANSWERING } Phase;

typedef struct {
    Exchange exchange;
    Web *web;
    struct MHD_Connection *connection;
    Phase phase;
    Spool body, reply;
    uint64_t size; // of the body: as it was announced, or else so far
    uint64_t arrived;
    int64_t began;  // when its head came
    double delayed; // how long its admission took
    Share *share;
    bool is_known, is_unanswered, has_open[OPEN_KIND_COUNT];
} Request;

static bool open_one(Request *request, OpenKind kind) {
    return request->has_open[kind] = share_take(request->share, kind, &request->exchange);
}

static void check_size(Request *request) {
    Exchange *exchange = &request->exchange;
    if (!exchange->status && exchange->route && request->size > exchange->route->largest_body)
        reply_refusal(exchange, 413,
                      "this may have at most %s; leave out programs, data and version control, "
                      "which the task does not need",
                      format_size(&exchange->arena, exchange->route->largest_body));
}

static bool admit(Request *request) {
    Person person = gate_admit(&request->exchange, request->web->site);
    request->is_known = person.role != AS_NOBODY;
    request->share = request->share ? request->share : shares_find(request->web->shares, &person);
    check_size(request);
    return !request->exchange.status;
}

static void refuse_for_spool(Request *request, const Error *error) {
    site_note_failure(request->web->site);
    reply_error(&request->exchange, error);
}

// On a full disk the reply stays in memory.
static void hand_back(Request *request) {
    SCOPED(error_dispose) Error ignored = {0};
    const Buf *reply = &request->exchange.reply;
    if (reply->size > LARGEST_IN_MEMORY && !spool_add(&request->reply, buf_bytes(reply), &ignored))
        spool_dispose(&request->reply);
    if (request->exchange.file_size)
        request->reply =
            (Spool){.file = request->exchange.file, .size = request->exchange.file_size};
    MHD_resume_connection(request->connection);
}

static void push_turn(Request *request) {
    Web *web = request->web;
    const Route *route = request->exchange.route;
    GThreadPool *pool = route_writes(route) ? web->writer : web->readers;
    g_thread_pool_push(route_calls_out(route) ? web->callers : pool, request, NULL);
}

static void answer(Request *request) {
    SCOPED(error_dispose) Error error = {0};
    Exchange *exchange = &request->exchange;
    if (spool_take(&exchange->body, &request->body, &error))
        wire_read_form(exchange, request->connection);
    else
        refuse_for_spool(request, &error);
    if (!exchange->status)
        gate_answer(exchange, request->web->site);
    if (exchange->listens_to)
        open_one(request, OPEN_STREAM);
    Request *next = request->is_known ? share_end_turn(request->share) : NULL;
    if (next)
        push_turn(next);
    hand_back(request);
}

// A person's requests take turns, so that many or slow ones delay nobody else.
static void queue_up(Request *request) {
    request->phase = PHASE_ANSWERING;
    if (!admit(request) || (request->is_known && !open_one(request, OPEN_REQUEST)))
        hand_back(request);
    else if (request->is_known && !share_begin_turn(request->share, request))
        return;
    else if (route_writes(request->exchange.route) || route_calls_out(request->exchange.route))
        push_turn(request);
    else
        answer(request);
}

static void admit_upload(Request *request) {
    if (admit(request))
        open_one(request, OPEN_UPLOAD);
    hand_back(request);
}

static void work(void *data, void *web) {
    (void)web;
    Request *request = data;
    (request->phase == PHASE_ADMITTING ? admit_upload
     : request->phase == PHASE_QUEUING ? queue_up
                                       : answer)(request);
}

static enum MHD_Result hand_to_thread(Request *request, Phase phase) {
    request->phase = phase;
    connection_hold(request->connection);
    MHD_suspend_connection(request->connection);
    g_thread_pool_push(request->web->readers, request, NULL);
    return MHD_YES;
}

static struct MHD_Response *make_response(Request *request) {
    const Exchange *exchange = &request->exchange;
    if (exchange->listens_to)
        return events_stream(request->web->events, request->connection, exchange);
    connection_wait(request->connection, FOR_READER, exchange->reply.size + exchange->file_size);
    if (request->reply.file < 0)
        return MHD_create_response_from_buffer(exchange->reply.size, exchange->reply.data,
                                               MHD_RESPMEM_MUST_COPY);
    int file = request->reply.file;
    request->reply.file = -1;
    return MHD_create_response_from_fd(request->reply.size, file);
}

// Sending may take long, so all that the reply was made from is freed now.
static enum MHD_Result send_reply(Request *request) {
    SCOPED(exchange_dispose) Exchange exchange = request->exchange;
    struct MHD_Response *response = make_response(request);
    request->exchange = (Exchange){0};
    if (!response)
        return MHD_NO;
    wire_write_headers(response, &exchange);
    enum MHD_Result queued = MHD_queue_response(request->connection, exchange.status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result begin_body(Request *request) {
    request->phase = PHASE_READING;
    connection_wait(request->connection,
                    request->is_known && !request->exchange.status ? FOR_KNOWN_BODY : FOR_BODY, 0);
    return MHD_YES;
}

// The library can send no reply in the middle of a body, so after a refusal the rest is thrown
// away.
static enum MHD_Result take_body(Request *request, Bytes piece) {
    SCOPED(error_dispose) Error error = {0};
    request->arrived += piece.size;
    request->size = MAX(request->size, request->arrived);
    connection_note_received(request->connection, piece.size);
    check_size(request);
    if (!request->exchange.status && !spool_add(&request->body, piece, &error))
        refuse_for_spool(request, &error);
    return request->arrived <= MOST_DISCARDED ? MHD_YES : MHD_NO;
}

// The whole seconds for which we kept the sender waiting are not held against them.
static enum MHD_Result end_body(Request *request) {
    Exchange *exchange = &request->exchange;
    int64_t undelayed = clock_unix_time() - (int64_t)request->delayed;
    exchange->received = MAX(request->began, undelayed);
    request->is_unanswered = string_equal(exchange->method, "POST");
    request->web->unanswered += request->is_unanswered;
    return exchange->status ? send_reply(request) : hand_to_thread(request, PHASE_QUEUING);
}

static enum MHD_Result begin_request(Request *request) {
    const char *length = exchange_header(&request->exchange, "Content-Length");
    request->body = request->reply = EMPTY_SPOOL;
    request->began = clock_unix_time();
    request->size = length ? g_ascii_strtoull(length, NULL, 10) : 0;
    if (request->size <= LARGEST_IN_MEMORY &&
        !exchange_header(&request->exchange, "Transfer-Encoding"))
        return begin_body(request);
    request->delayed = -clock_seconds();
    return hand_to_thread(request, PHASE_ADMITTING);
}

// Caddy may drop a reply that comes while it is still passing the body on.
static bool must_hear_out(const Request *request) {
    return exchange_header(&request->exchange, "X-Forwarded-For") &&
           !exchange_header(&request->exchange, "Expect") && request->size <= MOST_DISCARDED;
}

static enum MHD_Result end_admission(Request *request) {
    request->delayed += clock_seconds();
    return request->exchange.status && !must_hear_out(request) ? send_reply(request)
                                                               : begin_body(request);
}

// It is called for the head, for each piece of the body, for its end, and after each suspension.
static enum MHD_Result go_on(void *web, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *data,
                             size_t *size, void **state) {
    (void)version;
    Request *request = *state;
    if (!request) {
        *state = request = xalloc(sizeof *request);
        request->web = web;
        request->connection = connection;
        request->exchange.options = request->web->options;
        wire_read_head(&request->exchange, connection, method, path);
        return begin_request(request);
    }
    if (request->phase != PHASE_READING)
        return request->phase == PHASE_ADMITTING ? end_admission(request) : send_reply(request);
    Bytes piece = {data, *size};
    *size = 0;
    return piece.size ? take_body(request, piece) : end_body(request);
}

static void end_request(void *web, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode how) {
    (void)how;
    Request *request = *state;
    if (!request)
        return;
    ((Web *)web)->unanswered -= request->is_unanswered;
    for (OpenKind kind = 0; kind < OPEN_KIND_COUNT; kind++)
        if (request->has_open[kind])
            share_give_back(request->share, kind);
    connection_wait(connection, FOR_REQUEST, 0);
    spool_dispose(&request->body);
    spool_dispose(&request->reply);
    exchange_dispose(&request->exchange);
    free(request);
    *state = NULL;
}

static void prepare_process(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    mallopt(M_ARENA_MAX, 2);
    mallopt(M_MMAP_THRESHOLD, MIB / 4);
}

// The library's own timeout is for a reader that stops in the middle of a long reply.
static struct MHD_Daemon *start_daemon(Web *web) {
    web->events = events_start(web->site);
    web->shares = shares_make();
    web->readers = g_thread_pool_new(work, web, READERS, true, NULL);
    web->writer = g_thread_pool_new(work, web, 1, true, NULL);
    web->callers = g_thread_pool_new(work, web, CALLERS, false, NULL);
    if (!web->readers || !web->writer || !web->callers)
        return NULL;
    return MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, go_on, web,
        MHD_OPTION_LISTEN_SOCKET, web->options->listener, MHD_OPTION_NOTIFY_COMPLETED, end_request,
        web, MHD_OPTION_NOTIFY_CONNECTION, connections_note, connections_start(),
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        2U * CLIENT_PATIENCE, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)LARGEST_HEAD,
        MHD_OPTION_END);
}

// A hand-in that is being stored still gets its receipt.
static void finish(const Web *web, struct MHD_Daemon *daemon) {
    MHD_quiesce_daemon(daemon);
    for (double end = clock_seconds() + TIME_TO_FINISH; web->unanswered && clock_seconds() < end;)
        clock_sleep(0.01);
}

bool web_run(CourseSite *site, void *options, Error *error) {
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    prepare_process();
    // The threads use it until the process ends.
    Web *web = xalloc(sizeof *web);
    web->site = site;
    web->options = options;
    struct MHD_Daemon *daemon = start_daemon(web);
    if (!daemon)
        return fail(error, "cannot start the HTTP server");
    do
        site_tend(site);
    while (sigtimedwait(&ending, NULL, &(struct timespec){0, 500000000}) != SIGTERM);
    site_tend(site);
    finish(web, daemon);
    return true;
}
