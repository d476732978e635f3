#include "execute/spread_gather.h"

#include "base/raw_text.h"
#include "base/units.h"
#include "execute/observe.h"
#include "execute/spread_folder.h"

#include <fcntl.h>
#include <math.h>

typedef struct {
    Box *box;
    SandboxOutcome outcome;
    size_t room; // for output
    bool has_all_files;
} MergedReports;

static void merged_reports_dispose(MergedReports *merged) {
    sandbox_outcome_dispose(&merged->outcome);
}

// Any other limit explains a timeout, as the rest may have waited for the rank that hit it.
static int weight_of(SandboxEnding ending) {
    return ending == SANDBOX_TIMEOUT
               ? 1
               : 2 * (box_limit_hit(&(SandboxOutcome){.ending = ending}) != NULL);
}

static void add_outcome(SandboxOutcome *all, const Evidence *report) {
    SandboxEnding ending = (SandboxEnding)json_get_integer(report->facts, "ending");
    if (weight_of(ending) > weight_of(all->ending))
        all->ending = ending;
    all->seconds = fmax(all->seconds, json_get_number(report->facts, "seconds"));
    all->lost_seconds = fmax(all->lost_seconds, json_get_number(report->facts, "lost_seconds"));
    all->peak_memory += (size_t)json_get_integer(report->facts, "peak_memory");
    all->kill_in_doubt = all->kill_in_doubt || json_get_bool(report->facts, "kill_in_doubt");
    buf_add(&all->output, evidence_get(report, "output"));
    buf_add(&all->errors, evidence_get(report, "errors"));
}

static bool add_file(MergedReports *merged, const char *path, Bytes content, Error *error) {
    if (string_starts_with(path, "log/")) {
        if (content.size > merged->room)
            merged->outcome.ending = SANDBOX_OUTPUT_LIMIT;
        content = bytes_slice(content, 0, merged->room);
        merged->room -= content.size;
    }
    if (sandbox_put(merged->box->sandbox, path, content, false, error))
        return true;
    // The ranks' files may clash, or be too much for one disk together.
    merged->has_all_files = false;
    return string_starts_with(path, "work/");
}

static bool add_report(double *clock_offset, MergedReports *merged, const char *folder, int rank,
                       Error *error) {
    Arena *arena = merged->box->arena;
    SCOPED(evidence_dispose) Evidence report = {0};
    SCOPED(fd_dispose)
    int fd = open(arena_format(arena, "%s/report-%d", folder, rank), O_RDONLY | O_CLOEXEC);
    if (fd < 0 || !evidence_read(&report, fd))
        return fail(error, "the node of rank %d left no report", rank);
    add_outcome(&merged->outcome, &report);
    *clock_offset = json_get_number(report.facts, "clock_offset") - spread_clock_offset();
    merged->has_all_files = merged->has_all_files && json_get_bool(report.facts, "complete");
    Strings paths = json_to_raw_texts(arena, json_object_get(report.facts, "paths"));
    for (size_t i = 0; i < paths.count; i++)
        if (!add_file(merged, paths.items[i], evidence_get(&report, arena_format(arena, "%zu", i)),
                      error))
            return false;
    return true;
}

static void shift_time(json_t *object, double offset) {
    if (json_object_get(object, "time"))
        json_put_number(object, "time", json_get_number(object, "time") + offset);
}

bool spread_gather(Evidence *out, Box *box, const char *folder, const RunOrder *order,
                   const Supervisor *supervisor, Error *error) {
    SCOPED(merged_reports_dispose)
    MergedReports merged = {box, {.ending = SANDBOX_STOPPED}, box->limits.output, true};
    double *offsets = arena_alloc(box->arena, (size_t)order->ranks * sizeof *offsets);
    // Of files with the same name, the lowest rank's stays.
    for (int rank = order->ranks - 1; rank >= 0; rank--)
        if (!add_report(&offsets[rank], &merged, folder, rank, error))
            return false;
    if (!observe(out, box, order, &merged.outcome, supervisor, error))
        return false;
    if (!merged.has_all_files)
        json_put_bool(out->facts, "files_complete", false);
    // Which rank failed first goes by these times.
    for (int rank = 0; rank < order->ranks; rank++) {
        json_t *facts = json_array_get(json_object_get(out->facts, "ranks"), (size_t)rank);
        shift_time(facts, offsets[rank]);
        shift_time(json_object_get(json_object_get(facts, "mpi"), "error"), offsets[rank]);
    }
    return true;
}
