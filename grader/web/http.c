// The HTTP server. One thread does all reading and writing and never waits for anything else, so
// the time at which a hand-in's last byte arrives is exact. Whatever may wait for the database is
// done by a pool of threads, while its connection is suspended.
#include "web/events.h"
#include "web/gate.h"

#include "base/clock.h"

#include <glib.h>
#include <malloc.h>
#include <netdb.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

enum {
    THREADS = 6,
    MOST_CONNECTIONS = 4000,
    IDLE_SECONDS = 30,
    LARGEST_HEAD = 24 * 1024,
    PARSER_BUFFER = 16 * 1024
};
// Of all the bodies that are being received.
static const size_t UPLOAD_ROOM = 40 * MIB;
// An upload of the usual size is taken however many large ones there are.
static const size_t SMALL_UPLOAD = MIB / 8, MOST_DISCARDED = 256 * MIB;

#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src "     \
    "'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

typedef struct {
    CourseSite *site;
    const WebOptions *options;
    GThreadPool *threads;
    Events *events;
    atomic_size_t uploading; // bytes
} Web;

typedef enum { PHASE_ADMITTING, PHASE_READING, PHASE_ANSWERING } Phase;

typedef struct {
    Exchange exchange;
    Web *web;
    struct MHD_Connection *connection;
    struct MHD_PostProcessor *form; // NULL if the body is none
    Phase phase;
    size_t size, discarded; // of the body so far
} Request;

typedef struct {
    Arena *arena;
    Pairs *pairs;
} Gathering;

static enum MHD_Result add_pair(void *context, enum MHD_ValueKind kind, const char *name,
                                const char *value) {
    (void)kind;
    const Gathering *gathering = context;
    *VEC_ADD(gathering->arena, gathering->pairs) = (Pair){
        arena_strdup(gathering->arena, name), arena_strdup(gathering->arena, value ? value : "")};
    return MHD_YES;
}

static const char *peer_of(Arena *arena, struct MHD_Connection *connection) {
    static const char mapped[] = "::ffff:";
    const struct sockaddr *address =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    char text[NI_MAXHOST] = "";
    getnameinfo(address,
                address->sa_family == AF_INET ? sizeof(struct sockaddr_in)
                                              : sizeof(struct sockaddr_in6),
                text, sizeof text, NULL, 0, NI_NUMERICHOST);
    return arena_strdup(arena, text + (string_starts_with(text, mapped) ? strlen(mapped) : 0));
}

// A proxy may or may not take the prefix off.
static const char *without_prefix(const char *path, const char *prefix) {
    if (!string_starts_with(path, prefix))
        return path;
    const char *rest = path + strlen(prefix);
    return !rest[0] ? "/" : rest[0] == '/' ? rest : path;
}

static Request *begin_request(Web *web, struct MHD_Connection *connection, const char *path,
                              const char *method) {
    Request *request = xalloc(sizeof *request);
    Exchange *exchange = &request->exchange;
    Arena *arena = &exchange->arena;
    request->web = web;
    request->connection = connection;
    exchange->options = web->options;
    exchange->method = arena_strdup(arena, method);
    exchange->path = arena_strdup(arena, without_prefix(path, web->options->prefix));
    exchange->peer = peer_of(arena, connection);
    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_pair,
                              &(Gathering){arena, &exchange->headers});
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_pair,
                              &(Gathering){arena, &exchange->query});
    MHD_get_connection_values(connection, MHD_COOKIE_KIND, add_pair,
                              &(Gathering){arena, &exchange->cookies});
    return request;
}

static void end_request(void *web, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode how) {
    (void)connection, (void)how;
    Request *request = *state;
    if (!request)
        return;
    ((Web *)web)->uploading -= request->size;
    if (request->form)
        MHD_destroy_post_processor(request->form);
    exchange_dispose(&request->exchange);
    free(request);
    *state = NULL;
}

static void work(void *data, void *context) {
    Request *request = data;
    const Web *web = context;
    (request->phase == PHASE_ADMITTING ? gate_admit : gate_answer)(&request->exchange, web->site);
    MHD_resume_connection(request->connection);
}

static enum MHD_Result hand_to_thread(Request *request, Phase phase) {
    request->phase = phase;
    MHD_suspend_connection(request->connection);
    g_thread_pool_push(request->web->threads, request, NULL);
    return MHD_YES;
}

static void add_usual_header(struct MHD_Response *response, const Exchange *exchange,
                             const char *name, const char *value) {
    if (!pairs_find(&exchange->reply_headers, name))
        MHD_add_response_header(response, name, value);
}

static enum MHD_Result send_reply(Request *request) {
    Exchange *exchange = &request->exchange;
    struct MHD_Response *response =
        exchange->listens_to
            ? events_stream(request->web->events, request->connection, exchange->listens_to)
            : MHD_create_response_from_buffer(exchange->reply.size, exchange->reply.data,
                                              MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    VEC_EACH (header, &exchange->reply_headers)
        MHD_add_response_header(response, header->name, header->value);
    add_usual_header(response, exchange, "Content-Security-Policy", POLICY);
    add_usual_header(response, exchange, "Cache-Control", "no-store");
    add_usual_header(response, exchange, "X-Content-Type-Options", "nosniff");
    add_usual_header(response, exchange, "Referrer-Policy", "same-origin");
    enum MHD_Result queued = MHD_queue_response(request->connection, exchange->status, response);
    MHD_destroy_response(response);
    return queued;
}

static void refuse_size(Exchange *exchange) {
    reply_refusal(exchange, 413,
                  "this may have at most %s; leave out programs, data and version control, which "
                  "the task does not need",
                  format_size(&exchange->arena, exchange->route->largest_body));
}

// The library may announce a field with no bytes before it gives the first.
static enum MHD_Result add_to_field(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *file_name, const char *type, const char *encoding,
                                    const char *data, uint64_t offset, size_t size) {
    (void)kind, (void)type, (void)encoding;
    Exchange *exchange = context;
    Field *field =
        exchange->fields.count ? &exchange->fields.items[exchange->fields.count - 1] : NULL;
    bool goes_on = field && (offset || (!field->content.size && string_equal(field->name, name) &&
                                        string_equal(field->file_name ? field->file_name : "",
                                                     file_name ? file_name : "")));
    if (!name || (!goes_on && exchange->fields.count == MOST_FIELDS))
        return MHD_NO;
    if (!goes_on) {
        field = VEC_ADD(&exchange->arena, &exchange->fields);
        field->name = arena_strdup(&exchange->arena, name);
        field->file_name = file_name ? arena_strdup(&exchange->arena, file_name) : NULL;
    }
    buf_add(&field->content, (Bytes){data, size});
    return MHD_YES;
}

static void refuse_form(Exchange *exchange) {
    reply_refusal(exchange, 400,
                  "the form is damaged, cut short, or has more than %d fields; send it again",
                  MOST_FIELDS);
}

static enum MHD_Result begin_body(Request *request) {
    Exchange *exchange = &request->exchange;
    const char *length = exchange_header(exchange, "Content-Length");
    if (!exchange->status && length &&
        g_ascii_strtoull(length, NULL, 10) > exchange->route->largest_body)
        refuse_size(exchange);
    request->phase = PHASE_READING;
    // A client that does not wait for leave to send reads no reply until it has sent all.
    if (exchange->status && (exchange_header(exchange, "Expect") ||
                             (length && g_ascii_strtoull(length, NULL, 10) > MOST_DISCARDED)))
        return send_reply(request);
    // A signature is of the bytes as they came.
    if (!exchange->status && exchange->route->handler != api_push)
        request->form =
            MHD_create_post_processor(request->connection, PARSER_BUFFER, add_to_field, exchange);
    return MHD_YES;
}

// After a refusal the rest is thrown away, up to a point.
static enum MHD_Result take_body(Request *request, Bytes data) {
    Exchange *exchange = &request->exchange;
    if (exchange->status)
        return (request->discarded += data.size) <= MOST_DISCARDED ? MHD_YES : MHD_NO;
    request->size += data.size;
    if ((request->web->uploading += data.size) > UPLOAD_ROOM && request->size > SMALL_UPLOAD) {
        reply_header(exchange, "Retry-After", "5");
        reply_refusal(
            exchange, 503,
            "the server is receiving too many large files at once; send it again in a moment");
    } else if (request->size > exchange->route->largest_body) {
        refuse_size(exchange);
    } else if (!request->form) {
        buf_add(&exchange->body, data);
    } else if (MHD_post_process(request->form, data.data, data.size) != MHD_YES) {
        refuse_form(exchange);
    }
    return MHD_YES;
}

static enum MHD_Result end_body(Request *request) {
    Exchange *exchange = &request->exchange;
    exchange->received = clock_unix_time();
    if (request->form && MHD_destroy_post_processor(request->form) != MHD_YES && !exchange->status)
        refuse_form(exchange);
    request->form = NULL;
    return exchange->status ? send_reply(request) : hand_to_thread(request, PHASE_ANSWERING);
}

static bool has_body(const Exchange *exchange) {
    const char *length = exchange_header(exchange, "Content-Length");
    return exchange_header(exchange, "Transfer-Encoding") || (length && !string_equal(length, "0"));
}

// It is called for the head, for each piece of the body, for its end, and after each suspension.
static enum MHD_Result go_on(void *web, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *data,
                             size_t *size, void **state) {
    (void)version;
    Request *request = *state;
    if (!request) {
        *state = request = begin_request(web, connection, path, method);
        request->phase = PHASE_READING;
        return has_body(&request->exchange) ? hand_to_thread(request, PHASE_ADMITTING) : MHD_YES;
    }
    if (request->phase != PHASE_READING)
        return request->phase == PHASE_ADMITTING ? begin_body(request) : send_reply(request);
    Bytes piece = {data, *size};
    *size = 0;
    return piece.size ? take_body(request, piece) : end_body(request);
}

static void allow_many_connections(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

bool web_run(CourseSite *site, void *options, Error *error) {
    // The threads use it until the process ends.
    Web *web = xalloc(sizeof *web);
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    mallopt(M_ARENA_MAX, 2);
    mallopt(M_MMAP_THRESHOLD, MIB / 4);
    allow_many_connections();
    web->site = site;
    web->options = options;
    web->events = events_start(site);
    web->threads = g_thread_pool_new(work, web, THREADS, true, NULL);
    if (!web->threads ||
        !MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                          go_on, web, MHD_OPTION_LISTEN_SOCKET, web->options->listener,
                          MHD_OPTION_NOTIFY_COMPLETED, end_request, web,
                          MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                          MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                          MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)LARGEST_HEAD, MHD_OPTION_END))
        return fail(error, "cannot start the HTTP server");
    do
        site_tend(site);
    while (sigtimedwait(&ending, NULL, &(struct timespec){0, 500000000}) != SIGTERM);
    site_tend(site);
    return true;
}
