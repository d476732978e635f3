#include "source/fetch.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "source/collect.h"
#include "source/workspace.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { DEFAULT_TIMEOUT = 300, MESSAGE_SIZE = 4096 };

// What the child tells its parent, through memory that they share.
typedef struct {
    FetchOutcome outcome;
    Collected collected;
    char message[MESSAGE_SIZE];
} Report;

typedef struct {
    const FetchRequest *request;
    Location location;
    Workspace staging, clone;
    Report *report;
} Job;

// A few bytes of a git delta or an xz header can ask for any amount of memory.
static void limit_child(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef __SANITIZE_ADDRESS__
    struct rlimit memory;
    if (getrlimit(RLIMIT_DATA, &memory) == 0 && memory.rlim_cur > 2 * GIB)
        setrlimit(RLIMIT_DATA, &(struct rlimit){2 * GIB, memory.rlim_max});
#endif
}

static int run_child(void *context) {
    const Job *job = context;
    Collection collection = {job->request, job->location, job->staging.path, job->clone.path};
    SCOPED(error_dispose) Error error = {0};
    limit_child();
    if (!collect(&job->report->collected, &collection, &error)) {
        job->report->outcome = error.kind == ERROR_INPUT ? FETCH_REFUSED : FETCH_FAILED;
        snprintf(job->report->message, MESSAGE_SIZE, "%s", error_text(&error));
    }
    return 0;
}

// Even a folder is read in a child: a dead file server hangs as a host does.
static bool run_with_deadline(Job *job, Arena *arena, double start, Error *error) {
    double timeout = job->request->timeout > 0 ? job->request->timeout : DEFAULT_TIMEOUT;
    pid_t child;
    int status;
    if (!process_fork(&child, run_child, job, error))
        return false;
    if (!process_wait(&status, child, start + timeout)) {
        process_end(child);
        return fail(error, "not fetched within the time limit of %s; %s, or allow more time",
                    format_duration(arena, timeout),
                    location_is_remote(&job->location) ? "check that the host answers"
                                                       : "check the disk that it is on");
    }
    return status == 0 ||
           fail(error, "the process that read it ended abnormally (%s); try again",
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "with an error status");
}

static bool run_job(Job *job, Arena *arena, Error *error) {
    double start = clock_seconds();
    const char *incoming = path_join(arena, job->request->objects, "incoming");
    const char *scratch = job->request->scratch ? job->request->scratch : incoming;
    return location_check(&job->location, error) &&
           workspace_init(&job->staging, arena, incoming, error) &&
           (!location_is_remote(&job->location) ||
            workspace_init(&job->clone, arena, scratch, error)) &&
           run_with_deadline(job, arena, start, error);
}

static Fetch unfetched(Arena *arena, const Job *job, FetchOutcome outcome, const char *cause) {
    SCOPED(buf_dispose) Buf message = {0};
    text_escape_line(&message, bytes_of(job->location.shown), KIB);
    buf_add_text(&message, message.size ? ": " : "");
    text_escape_line(&message, bytes_of(cause), MESSAGE_SIZE);
    return (Fetch){.outcome = outcome, .message = buf_finish(&message, arena)};
}

static Fetch read_report(Arena *arena, const Job *job) {
    const Report *report = job->report;
    if (report->outcome != FETCH_OK)
        return unfetched(arena, job, report->outcome, report->message);
    const Collected *collected = &report->collected;
    if (collected->empty)
        return unfetched(arena, job, FETCH_EMPTY,
                         "the repository has no commits; commit the work and push it");
    return (Fetch){.outcome = FETCH_OK,
                   .snapshot = collected->snapshot,
                   .commit = collected->commit[0] ? arena_strdup(arena, collected->commit) : NULL,
                   .commit_time = collected->commit_time};
}

Fetch source_fetch(Arena *arena, const FetchRequest *request) {
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(error_dispose) Error error = {0};
    Job job = {.request = request, .location = location_parse(&scratch, request->location)};
    job.report =
        mmap(NULL, sizeof(Report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (job.report == MAP_FAILED)
        return unfetched(arena, &job, FETCH_FAILED, "this machine is out of memory");
    Fetch fetch = run_job(&job, &scratch, &error)
                      ? read_report(arena, &job)
                      : unfetched(arena, &job, FETCH_FAILED, error_text(&error));
    workspace_dispose(&job.clone);
    workspace_dispose(&job.staging);
    munmap(job.report, sizeof(Report));
    return fetch;
}

const char *source_location_shown(Arena *arena, const char *location) {
    return location_parse(arena, location).shown;
}
