// What a client sends to the web process: one or more requests, in which $TOKEN, $SESSION and $CSRF
// stand for a student's secrets. A form feed divides the head from a body, whose length is added.
#include "input.h"

#include "app/invite.h"
#include "app/site/access.h"
#include "app/site/state.h"
#include "base/fs.h"
#include "web/gate.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static Arena lasting;
static Caller caller = {.arena = &lasting};
static WebOptions options;
static CourseSite *site;
static struct sockaddr_in address;
static const char *token;

static void ignore(const char *text, void *context) {
    (void)text, (void)context;
}

static void write_course(Input *input) {
    static const Pair files[] = {
        {"roster.csv", "id\none\n"},
        {"scaffolds/task/task.yaml", "{language: c, submit: answer.c}"},
        {"testcases/task/tests.yaml", "[{name: one, points: 1, expect: [{regex: a}]}]"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *folder = path_folder(&input->arena, input_path(input, files[i].name));
        insist(fs_make_folders(folder, 0700, &input->error), "a folder is made");
        input_file(input, files[i].name, bytes_of(files[i].value));
    }
    caller.course = arena_strdup(&lasting, input_path(input, "."));
}

static void *serve(void *error) {
    insist(web_run(site, &options, error), "the server runs");
    return NULL;
}

static void start(Input *input) {
    static Error error;
    CourseFiles loaded = {0};
    Invitations invited;
    InviteOptions all = {.all = true, .roster = input_path(input, "roster.csv")};
    signal(SIGPIPE, SIG_IGN);
    caller.notices.notice = ignore;
    write_course(input);
    bool is_ready = app_invite(&invited, &caller, &all, &error) &&
                    course_files_load(&loaded, caller.course, NULL, &error) &&
                    site_open(&site, &caller, &loaded, &error) &&
                    web_listen(&options, &lasting, "127.0.0.1:0", "http://localhost/hpc",
                               &(Strings){0}, &error);
    insist(is_ready, error_text(&error));
    options.notices = &caller.notices;
    token = invited.items[0].token;
    getsockname(options.listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    g_thread_unref(g_thread_new("web", serve, &error));
}

// An input may have ended the last one.
static const char *valid_session(Input *input) {
    static const char *session = "";
    SCOPED(visit_end) Visit visit;
    insist(visit_begin(&visit, site, &input->arena, &input->error) &&
               app_identify(&visit, BY_SESSION, session, &input->error),
           "the state can be read");
    if (visit.person.role == AS_NOBODY)
        insist(access_make_token(&session, &lasting, visit.store, TOKEN_FOR_SESSION,
                                 &(Person){AS_STUDENT, "one", ""}, &input->error),
               "a session is made");
    return session;
}

static void add_with_secrets(Buf *out, Bytes text, const Pair secrets[3]) {
    for (size_t at = 0; at < text.size; at++) {
        const Pair *found = NULL;
        for (const Pair *each = secrets; each < secrets + 3; each++)
            found = bytes_start_with(bytes_slice(text, at, text.size), each->name) ? each : found;
        buf_add(out, found ? bytes_of(found->value) : bytes_slice(text, at, at + 1));
        at += found ? strlen(found->name) - 1 : 0;
    }
}

static void make_request(Buf *out, Input *input) {
    SCOPED(exchange_dispose) Exchange exchange = {.session = valid_session(input)};
    SCOPED(buf_dispose) Buf body = {0};
    Pair secrets[] = {
        {"$TOKEN", token}, {"$SESSION", exchange.session}, {"$CSRF", gate_form_token(&exchange)}};
    add_with_secrets(out, input_piece(input), secrets);
    add_with_secrets(&body, input->rest, secrets);
    if (body.size)
        buf_format(out, "Content-Length: %zu\r\n\r\n", body.size);
    buf_add(out, buf_bytes(&body));
}

// The library overlooks a half-close that comes together with data, and waits for its deadline.
static void converse(Buf *reply, Bytes request) {
    SCOPED(fd_dispose) int client = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 2},
               sizeof(struct timeval));
    insist(TEMP_FAILURE_RETRY(connect(client, (struct sockaddr *)&address, sizeof address)) == 0,
           "it takes a connection");
    fd_write_all(client, request);
    poll(&(struct pollfd){client, POLLIN, 0}, 1, 5);
    shutdown(client, SHUT_WR);
    fd_read_up_to(reply, client, 4 * MIB);
}

void fuzz(Input *input) {
    SCOPED(buf_dispose) Buf request = {0};
    SCOPED(buf_dispose) Buf reply = {0};
    if (!site)
        start(input);
    make_request(&request, input);
    converse(&reply, buf_bytes(&request));
    insist(!bytes_start_with(buf_bytes(&reply), "HTTP/1.1 503"), "bad input is never our fault");
    insist(!bytes_contain(buf_bytes(&reply), "<fuzz"), "what was sent stays text");
}
