#include "pages/dossier.h"

#include "batch/class.h"
#include "pages/figures.h"
#include "pages/parts.h"
#include "store/releases.h"

#include <math.h>

// Of each of these a page has the detail of so many runs. Withheld runs are counted apart.
enum { MOST_FAILED = 24, MOST_PASSED = 16, MOST_PLOTTED = 12 };

typedef struct {
    size_t failed, passed, plotted;
} Quota;

void dossier_dispose(Dossier *dossier) {
    VEC_EACH (exhibit, &dossier->exhibits) {
        html_dispose(&exhibit->detail);
        html_dispose(&exhibit->plots);
    }
    json_decref(dossier->result);
    arena_dispose(&dossier->arena);
}

static const Run *present_run(const Task *task, size_t index, const char *label) {
    for (size_t i = 0; i < task->runs.count; i++) {
        const Run *run = &task->runs.items[(index + i) % task->runs.count];
        if (string_equal(run->label, label))
            return run;
    }
    return NULL;
}

// The result's time is the one that was judged, but it is too coarse for a GPU.
static void read_timing(Exhibit *exhibit, const json_t *run, const Evidence *evidence) {
    const json_t *timing = json_object_get(evidence->facts, "timing");
    Verdict verdict = result_verdict(run);
    if (!exhibit->run || !exhibit->run->speed || !text_of(run, "message")[0] ||
        (verdict != VERDICT_PASSED && verdict != VERDICT_TOO_SLOW))
        return;
    exhibit->seconds = json_get_number(json_get_bool(timing, "on_gpu") ? timing : run, "seconds");
    exhibit->yardstick = fmax(json_get_number(timing, "yardstick_seconds"), 0);
    exhibit->serial = json_get_number(timing, "serial_seconds");
}

static bool add_detail(Exhibit *exhibit, const Scene *scene, Error *error) {
    Html *html = &exhibit->detail;
    if (scene->verdict == VERDICT_DEADLOCK)
        add_waits(html, scene);
    if (!add_comparison(&exhibit->has_both_sides, html, scene, error))
        return false;
    add_traffic(html, scene);
    add_output(html, scene);
    return true;
}

static bool fill_exhibit(Exhibit *exhibit, Quota *quota, const Edition *edition, const json_t *run,
                         Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(evidence_dispose) Evidence evidence = {0};
    Scene scene = {&arena,    edition,     exhibit->run, text_of(run, "label"), result_verdict(run),
                   &evidence, {.unmet = 0}};
    bool passed = scene.verdict == VERDICT_PASSED;
    bool detailed = passed ? quota->passed++ < MOST_PASSED : quota->failed++ < MOST_FAILED;
    bool plotted = scene.run && scene.run->plots.count && quota->plotted++ < MOST_PLOTTED;
    if ((detailed || plotted || (scene.run && scene.run->speed)) &&
        provenance_get(&scene.provenance, run) &&
        !store_find_evidence(&evidence, edition->store, &scene.provenance.run, error))
        return false;
    read_timing(exhibit, run, &evidence);
    if (!evidence.facts && detailed && !passed && json_object_get(run, "seconds"))
        html_add(&exhibit->detail, "<p class=\"muted\">The output of this run is not on record. "
                                   "The next grading adds it.</p>");
    if (evidence.facts && plotted)
        add_plots(&exhibit->plots, &scene);
    return !evidence.facts || !detailed || add_detail(exhibit, &scene, error);
}

static void read_sources(Dossier *dossier) {
    SCOPED(error_dispose) Error error = {0};
    const char *picked = json_get_text(dossier->result, "picked"),
               *folder = dossier->member->folder;
    const char *fixed = json_get_text(dossier->result, "fixed_snapshot");
    Digest id;
    Snapshot snapshot;
    dossier->sources_lost =
        digest_parse(&id, fixed ? fixed : json_get_text(dossier->result, "snapshot")) &&
        !(snapshot_open(&snapshot, &dossier->arena, dossier->edition->store->objects, &id,
                        &error) &&
          splice_own_text(&dossier->sources, &dossier->arena, dossier->edition->task, &snapshot,
                          picked || !folder[0] ? picked : folder, &error));
}

static bool open_with(Dossier *out, const Edition *edition, const Member *member, Quota spent,
                      Error *error) {
    const Task *task = edition->task;
    *out = (Dossier){.edition = edition, .member = member};
    int64_t released;
    if (!class_result(&out->result, edition->store, task, &edition->class, member, error) ||
        !releases_time(&released, edition->store, task->name, member->id, error))
        return false;
    out->released =
        edition->hidden == HIDDEN_AS_RELEASED ? released != 0 : edition->hidden == HIDDEN_OPEN;
    Quota shown = spent, withheld = spent;
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(out->result, "runs"), index, run) {
        Exhibit *exhibit = VEC_ADD(&out->arena, &out->exhibits);
        exhibit->run = present_run(task, index, json_get_text(run, "label"));
        exhibit->withheld = result_is_withheld(run, task, out->released);
        if (!fill_exhibit(exhibit, exhibit->withheld ? &withheld : &shown, edition, run, error))
            return false;
    }
    return true;
}

bool dossier_open(Dossier *out, const Edition *edition, const Member *member, Error *error) {
    if (!open_with(out, edition, member, (Quota){0}, error))
        return false;
    read_sources(out);
    return true;
}

static bool has_only_passed(const json_t *result) {
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        if (result_verdict(run) != VERDICT_PASSED)
            return false;
    return result_verdict(result) == VERDICT_PASSED;
}

bool dossier_open_briefly(Dossier *out, const Edition *edition, const Member *member,
                          Error *error) {
    if (!open_with(out, edition, member, (Quota){MOST_FAILED, MOST_PASSED, MOST_PLOTTED}, error))
        return false;
    if (!has_only_passed(out->result))
        read_sources(out);
    return true;
}
