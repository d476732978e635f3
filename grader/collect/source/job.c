#include "source/job.h"

#include "base/text.h"
#include "base/units.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { DEFAULT_TIMEOUT = 300 };

bool job_folders_make(JobFolders *folders, Arena *arena, const FetchRequest *request,
                      const Location *location, Error *error) {
    SCOPED(string_dispose) char *incoming = xformat("%s/incoming", request->objects);
    const char *scratch = request->scratch ? request->scratch : incoming;
    return location_check(location, error) &&
           (folders->staging.path || workspace_init(&folders->staging, arena, incoming, error)) &&
           (folders->clone.path || !location_is_remote(location) ||
            workspace_init(&folders->clone, arena, scratch, error));
}

void job_folders_dispose(JobFolders *folders) {
    workspace_dispose(&folders->clone);
    workspace_dispose(&folders->staging);
    *folders = (JobFolders){0};
}

// A few bytes of a git delta or an xz header can ask for any amount of memory.
void job_limit_process(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef __SANITIZE_ADDRESS__
    struct rlimit memory;
    if (getrlimit(RLIMIT_DATA, &memory) == 0 && memory.rlim_cur > 2 * GIB)
        setrlimit(RLIMIT_DATA, &(struct rlimit){2 * GIB, memory.rlim_max});
#endif
}

void job_report_error(Report *report, const Error *error) {
    report->outcome = error->kind == ERROR_INPUT ? FETCH_REFUSED : FETCH_FAILED;
    snprintf(report->message, sizeof report->message, "%s", error_text(error));
}

double job_timeout(const FetchRequest *request) {
    return request->timeout > 0 ? request->timeout : DEFAULT_TIMEOUT;
}

void job_report_timeout(Report *report, const Location *location, double timeout) {
    SCOPED(arena_dispose) Arena arena = {0};
    *report = (Report){.outcome = FETCH_FAILED, .collected.trouble = TROUBLE_HOST};
    snprintf(report->message, sizeof report->message,
             "not fetched within the time limit of %s; %s, or allow more time",
             format_duration(&arena, timeout),
             location_is_remote(location) ? "check that the host answers"
                                          : "check the disk that it is on");
}

void job_report_death(Report *report, int status) {
    *report = (Report){.outcome = FETCH_FAILED};
    snprintf(report->message, sizeof report->message,
             "the process that read it ended abnormally (%s); try again",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "with an error status");
}

static const char *explain(Arena *arena, const Location *location, const char *cause) {
    SCOPED(buf_dispose) Buf message = {0};
    text_escape_line(&message, bytes_of(location->shown), KIB);
    buf_add_text(&message, message.size ? ": " : "");
    text_escape_line(&message, bytes_of(cause), REPORT_MESSAGE_SIZE);
    return buf_finish(&message, arena);
}

Fetch job_read_report(Arena *arena, const Report *report, const Location *location) {
    const Collected *collected = &report->collected;
    Fetch fetch = {
        .outcome = report->outcome, .read_at = collected->read_at, .trouble = collected->trouble};
    if (report->outcome != FETCH_OK) {
        fetch.message = explain(arena, location, report->message);
    } else if (collected->lack[0]) {
        fetch.outcome = FETCH_EMPTY;
        fetch.message = explain(arena, location, collected->lack);
    } else {
        fetch.snapshot = collected->snapshot;
        fetch.commit = collected->commit[0] ? arena_strdup(arena, collected->commit) : NULL;
        fetch.commit_time = collected->commit_time;
        fetch.edits = collected->edits[0] ? arena_strdup(arena, collected->edits) : NULL;
    }
    if (report->outcome == FETCH_OK) {
        fetch.branches = collected->branches[0] ? arena_strdup(arena, collected->branches) : NULL;
        fetch.heads = collected->heads;
    }
    return fetch;
}
