#include "schedule/worker.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "schedule/claim.h"

#include <sys/resource.h>

// For a claim, in seconds: several times what a timed job takes.
static const double PATIENCE = 600;
// After this long, a new process costs nothing by comparison, and other cores may have come free.
static const double ROW_SECONDS = 1;

static double cpu_of_children(void) {
    struct rusage use = {0};
    getrusage(RUSAGE_CHILDREN, &use);
    return (double)(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
           1e-6 * (double)(use.ru_utime.tv_usec + use.ru_stime.tv_usec);
}

// They were sound when the job was asked for, but the evidence would outlast any damage since.
static bool check_all_unchanged(Runner *runner, const Strings *paths, Error *error) {
    VEC_EACH (path, paths)
        if (!runner_check_unchanged(runner, *path, error))
            return false;
    return true;
}

// The job would be started again for ever.
static bool check_suffices(const Evidence *evidence, const Job *job, Error *error) {
    return evidence_fault(evidence) || !job->suffices || job->suffices(evidence, job->order) ||
           fail(error, "a job did not record all that it was asked for; grade again");
}

// Once a worker has waited in vain, the call's others do not wait.
static bool take_turn(Claim *out, Site *site, const Assignment *assignment, const Job *job,
                      Error *error) {
    Runner *runner = assignment->runner;
    const char *mark = path_join(site->arena, runner->scratch[SCOPE_CALL].path, "waited-in-vain");
    ClaimOrder order = {.cores = &runner->machine.physical_cores,
                        .core_count = job->needs_machine_alone ? (size_t)job->threads : 0,
                        .gpus = site->gpus,
                        .gpus_alone = assignment->booking->alone || job->needs_gpus_alone,
                        .patience = fs_exists(mark) ? 0 : PATIENCE};
    if (!claim_take(out, &order, error))
        return false;
    site->cores = out->cores;
    return !out->gave_up || fs_write(mark, bytes_of(""), 0600, error);
}

static bool perform_once(Evidence *out, const Assignment *assignment, const Job *job,
                         Error *error) {
    Runner *runner = assignment->runner;
    const Booking *booking = assignment->booking;
    SCOPED(arena_dispose) Arena arena = {0};
    double cpu_seconds = 0, cpu_before = cpu_of_children();
    Strings read = {0};
    Site site = {.arena = &arena,
                 .read = &read,
                 .cpu_seconds = &cpu_seconds,
                 .artifacts =
                     arena_format(&arena, "%s/job-%zu", runner->scratch[booking->scope].path,
                                  assignment->serial),
                 .masks = &runner->masks,
                 .unsandboxed = runner->options.unsandboxed,
                 .patient = booking->alone};
    for (size_t gpu = 0; gpu < MAX_GPUS; gpu++)
        if (booking->gpus >> gpu & 1)
            *VEC_ADD(&arena, &site.gpus) = machine_gpus(&runner->machine)->items[gpu];
    SCOPED(claim_dispose) Claim claim = {0};
    bool done =
        take_turn(&claim, &site, assignment, job, error) &&
        job->perform(out, job->order, &site, error) && check_all_unchanged(runner, &read, error) &&
        check_suffices(out, job, error) &&
        (!fs_is_folder(site.artifacts) ||
         store_adopt_artifacts(out, &runner->stores[booking->scope], site.artifacts, error));
    fs_remove_tree(site.artifacts);
    // Where the time went: into the sandboxed commands, or into their sandboxes as well.
    json_put_number(out->facts, "command_cpu", cpu_seconds);
    json_put_number(out->facts, "sandbox_cpu", cpu_of_children() - cpu_before);
    return done;
}

// Our own faults are often passing ones, so they get a second chance at once.
static Evidence perform(const Assignment *assignment, const Job *job) {
    SCOPED(error_dispose) Error error = {0};
    for (int chance = 0; chance < 2; chance++) {
        Evidence evidence = evidence_new();
        if (perform_once(&evidence, assignment, job, &error))
            return evidence;
        evidence_dispose(&evidence);
    }
    return evidence_of_fault(error_text(&error));
}

static const char *part_name(Arena *arena, const char *part, size_t index) {
    return arena_format(arena, "%s.%zu", part, index);
}

// The facts are sealed here, so that the scheduler can store them unread.
static void hand_back(Evidence *out, size_t index, const Evidence *evidence) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf facts = {0};
    evidence_seal_facts(&facts, evidence);
    evidence_attach(out, part_name(&arena, "facts", index), buf_bytes(&facts));
    evidence_attach(out, part_name(&arena, "data", index), buf_bytes(&evidence->data));
    json_put_bool(out->facts, part_name(&arena, "reusable", index),
                  !evidence_fault(evidence) && !evidence_contended(evidence));
}

bool worker_perform(Evidence *out, const void *context, Error *error) {
    const Assignment *assignment = context;
    double until = clock_seconds() + ROW_SECONDS;
    (void)error;
    for (size_t i = 0; i < assignment->booking->count && (!i || clock_seconds() < until); i++) {
        SCOPED(evidence_dispose) Evidence evidence = perform(assignment, &assignment->jobs[i]);
        hand_back(out, i, &evidence);
    }
    return true;
}

bool worker_outcome_of(JobOutcome *out, Arena *arena, const Evidence *handed_back, size_t index) {
    Bytes facts;
    if (!evidence_find(&facts, handed_back, part_name(arena, "facts", index)))
        return false;
    *out = (JobOutcome){arena_copy(arena, facts.data, facts.size),
                        evidence_get(handed_back, part_name(arena, "data", index)),
                        json_get_bool(handed_back->facts, part_name(arena, "reusable", index))};
    return true;
}
