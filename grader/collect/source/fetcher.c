#include "source/fetcher.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/units.h"
#include "source/job.h"

#include <errno.h>
#include <sys/socket.h>

// A fetcher is replaced after this many fetches, so that nothing in a library can pile up.
enum { LIFETIME = 1000 };
static const size_t QUESTION_SIZE = 64 * KIB;
static const double TIME_TO_TIDY = 1;

// Paths need not be UTF-8, so a question is a list of fields that each end in a NUL.
enum {
    LOCATION,
    OBJECTS,
    SCRATCH,
    CLONES,
    TOKEN,
    SSH_KEY,
    COMMIT,
    SNAPSHOT,
    COMMIT_TIME,
    SOUND,
    BRANCH,
    HEADS,
    BRANCHES,
    RETRIES,
    TIMEOUT,
    STRAY,
    HOSTS
};

static void add_field(Buf *out, const char *text_or_null) {
    buf_add_text(out, text_or_null ? text_or_null : "");
    buf_add_char(out, '\0');
}

static void write_question(Buf *out, const FetchRequest *request) {
    SCOPED(string_dispose) char *time = xformat("%lld", (long long)request->known_commit_time);
    SCOPED(string_dispose) char *timeout = xformat("%a", request->timeout);
    const char *fields[] = {[LOCATION] = request->location,
                            [OBJECTS] = request->objects,
                            [SCRATCH] = request->scratch,
                            [CLONES] = request->clones,
                            [TOKEN] = request->token,
                            [SSH_KEY] = request->ssh_key,
                            [COMMIT] = request->known_commit,
                            [SNAPSHOT] =
                                request->known_snapshot ? request->known_snapshot->hex : NULL,
                            [COMMIT_TIME] = time,
                            [SOUND] = request->known_is_sound ? "yes" : NULL,
                            [BRANCH] = request->branch,
                            [HEADS] = request->known_heads ? request->known_heads->hex : NULL,
                            [BRANCHES] = request->known_branches,
                            [RETRIES] = request->retries ? "yes" : NULL,
                            [STRAY] = request->on_stray_host ? "yes" : NULL,
                            [TIMEOUT] = timeout};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        add_field(out, fields[i]);
    for (size_t i = 0; request->token_hosts && i < request->token_hosts->count; i++)
        add_field(out, request->token_hosts->items[i]);
}

static FetchRequest read_question(Arena *arena, Bytes question) {
    const char *fields[HOSTS] = {0};
    Strings *hosts = arena_alloc(arena, sizeof *hosts);
    Digest *snapshot = arena_alloc(arena, sizeof *snapshot);
    Digest *heads = arena_alloc(arena, sizeof *heads);
    for (size_t at = 0, i = 0; at < question.size; at += strlen(question.data + at) + 1, i++) {
        if (i >= HOSTS)
            strings_add(arena, hosts, question.data + at);
        else if (question.data[at])
            fields[i] = question.data + at;
    }
    FetchRequest request = {.location = fields[LOCATION] ? fields[LOCATION] : "",
                            .objects = fields[OBJECTS],
                            .scratch = fields[SCRATCH],
                            .clones = fields[CLONES],
                            .known_commit = fields[COMMIT],
                            .known_snapshot =
                                digest_parse(snapshot, fields[SNAPSHOT]) ? snapshot : NULL,
                            .known_is_sound = fields[SOUND],
                            .branch = fields[BRANCH],
                            .known_heads = digest_parse(heads, fields[HEADS]) ? heads : NULL,
                            .known_branches = fields[BRANCHES],
                            .retries = fields[RETRIES],
                            .timeout = strtod(fields[TIMEOUT] ? fields[TIMEOUT] : "0", NULL),
                            .token = fields[TOKEN],
                            .token_hosts = hosts,
                            .on_stray_host = fields[STRAY],
                            .ssh_key = fields[SSH_KEY]};
    parse_integer(&request.known_commit_time, fields[COMMIT_TIME]);
    return request;
}

// What the process keeps from one fetch to the next.
typedef struct {
    Arena arena;
    JobFolders folders;
    bool has_authorities;
} Desk;

static void fetch(Report *report, Desk *desk, Bytes question) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    FetchRequest request = read_question(&arena, question);
    Location location = location_parse(&arena, request.location);
    bool ready = job_folders_make(&desk->folders, &desk->arena, &request, &location, &error);
    Collection collection = {&request, location, desk->folders.staging.path,
                             desk->folders.clone.path, &desk->has_authorities};
    if (!ready || !collect(&report->collected, &collection, &error))
        job_report_error(report, &error);
    // The folders are kept only while they are as good as new.
    if (report->collected.downloaded || report->outcome != FETCH_OK)
        job_folders_dispose(&desk->folders);
}

static int serve(void *context) {
    int socket = *(const int *)context;
    Desk desk = {0};
    char *question = arena_alloc(&desk.arena, QUESTION_SIZE + 1);
    job_limit_process();
    for (ssize_t size; (size = recv(socket, question, QUESTION_SIZE, 0)) > 0;) {
        Report report = {0};
        fetch(&report, &desk, (Bytes){question, (size_t)size});
        send(socket, &report, sizeof report, MSG_NOSIGNAL);
    }
    job_folders_dispose(&desk.folders);
    arena_dispose(&desk.arena);
    return 0;
}

static bool start(Fetcher *fetcher, Error *error) {
    int ends[2];
    pid_t pid;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot start a process to fetch with");
    bool started = process_fork(&pid, serve, &ends[1], error);
    fd_dispose(&ends[1]);
    if (started)
        *fetcher = (Fetcher){.pid = pid, .socket = ends[0]};
    else
        fd_dispose(&ends[0]);
    return started;
}

// Gives the status of the process, which is killed unless it ends within `patience`.
static int end(Fetcher *fetcher, double patience) {
    int status = 0;
    if (fetcher->pid) {
        shutdown(fetcher->socket, SHUT_WR);
        if (!process_wait(&status, fetcher->pid, clock_seconds() + patience))
            process_end(fetcher->pid);
        fd_dispose(&fetcher->socket);
    }
    string_dispose(&fetcher->location);
    *fetcher = (Fetcher){0};
    return status;
}

void fetcher_dispose(Fetcher *fetcher) {
    end(fetcher, fetcher->location ? 0 : TIME_TO_TIDY);
}

static bool deliver(const Fetcher *fetcher, const Buf *question) {
    return fetcher->pid && send(fetcher->socket, question->data, question->size, MSG_NOSIGNAL) >= 0;
}

bool fetcher_ask(Fetcher *fetcher, const FetchRequest *request, Error *error) {
    SCOPED(buf_dispose) Buf question = {0};
    write_question(&question, request);
    if (question.size > QUESTION_SIZE)
        return fail(error, "the location is too long; check the roster");
    if (fetcher->served >= LIFETIME || !deliver(fetcher, &question)) {
        fetcher_dispose(fetcher);
        if (!start(fetcher, error))
            return false;
        if (!deliver(fetcher, &question))
            return fail_errno(error, "cannot start a fetch");
    }
    fetcher->served++;
    fetcher->location = xstrdup(request->location);
    fetcher->timeout = job_timeout(request);
    fetcher->deadline = clock_seconds() + fetcher->timeout;
    return true;
}

bool fetcher_answer(Fetch *out, Arena *arena, Fetcher *fetcher) {
    Report report;
    ssize_t size = recv(fetcher->socket, &report, sizeof report, MSG_DONTWAIT);
    bool silent = size < 0 && errno == EAGAIN;
    if (silent && clock_seconds() < fetcher->deadline)
        return false;
    Location location = location_parse(arena, fetcher->location);
    if (silent) {
        job_report_timeout(&report, &location, fetcher->timeout);
        fetcher_dispose(fetcher);
    } else if (size != sizeof report) {
        job_report_death(&report, end(fetcher, TIME_TO_TIDY));
    }
    string_dispose(&fetcher->location);
    *out = job_read_report(arena, &report, &location);
    return true;
}
