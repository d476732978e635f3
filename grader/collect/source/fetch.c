#include "source/fetch.h"

#include "base/clock.h"
#include "base/process.h"
#include "source/job.h"

#include <sys/mman.h>

typedef struct {
    const FetchRequest *request;
    Location location;
    JobFolders folders;
    Report *report; // in memory that is shared with the child
} Job;

static int run_child(void *context) {
    const Job *job = context;
    Collection collection = {job->request, job->location, job->folders.staging.path,
                             job->folders.clone.path, &(bool){false}};
    SCOPED(error_dispose) Error error = {0};
    job_limit_process();
    if (!collect(&job->report->collected, &collection, &error))
        job_report_error(job->report, &error);
    return 0;
}

// Even a folder is read in a child: a dead file server hangs as a host does.
static bool run_job(Job *job, Arena *arena, Error *error) {
    double timeout = job_timeout(job->request), deadline = clock_seconds() + timeout;
    pid_t child;
    int status;
    if (!job_folders_make(&job->folders, arena, job->request, &job->location, error) ||
        !process_fork(&child, run_child, job, error))
        return false;
    if (!process_wait(&status, child, deadline)) {
        process_end(child);
        job_report_timeout(job->report, &job->location, timeout);
    } else if (status != 0) {
        job_report_death(job->report, status);
    }
    return true;
}

Fetch source_fetch(Arena *arena, const FetchRequest *request) {
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(error_dispose) Error error = {0};
    Job job = {.request = request, .location = location_parse(&scratch, request->location)};
    job.report =
        mmap(NULL, sizeof(Report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (job.report == MAP_FAILED)
        return job_read_report(
            arena, &(Report){.outcome = FETCH_FAILED, .message = "this machine is out of memory"},
            &job.location);
    if (!run_job(&job, &scratch, &error))
        job_report_error(job.report, &error);
    Fetch fetch = job_read_report(arena, job.report, &job.location);
    job_folders_dispose(&job.folders);
    munmap(job.report, sizeof(Report));
    return fetch;
}

const char *source_location_shown(Arena *arena, const char *location) {
    return location_parse(arena, location).shown;
}

const char *source_location_host(Arena *arena, const char *text) {
    Location location = location_parse(arena, text);
    if (!location_is_remote(&location) || !location.host)
        return "";
    return location.port ? arena_format(arena, "%s:%s", location.host, location.port)
                         : location.host;
}
