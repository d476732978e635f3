#include "slurm/shift.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/raw_text.h"
#include "slurm/node.h"

#include <stdlib.h>

// A server that is silent for so many seconds has been killed.
enum { LONGEST_SILENCE = 30 };

bool shift_begin(Shift *shift, const char *folder, Error *error) {
    Arena *arena = &shift->arena;
    Order order;
    shift->taken = json_object();
    shift->outbox = outbox_open(NULL, NULL);
    if (!node_read_order(&order, &shift->folder, arena, folder, error) ||
        !node_open_runner(&shift->runner, arena, shift->folder, &order, error))
        return false;
    shift->outbox.drafts = shift->runner.scratch[SCOPE_COURSE].path;
    shift->outbox.results = path_join(arena, shift->folder, "results");
    shift->server.heard_at = clock_seconds();
    return true;
}

static void portion_free(TakenPortion *portion) {
    assessment_dispose(&portion->assessment);
    json_decref(portion->shared);
    arena_dispose(&portion->arena);
    free(portion);
}

void shift_drop(Shift *shift, TakenPortion *portion) {
    size_t kept = 0;
    VEC_EACH (other, &shift->portions)
        if (*other != portion)
            shift->portions.items[kept++] = *other;
    shift->portions.count = kept;
    portion_free(portion);
}

void shift_dispose(Shift *shift) {
    VEC_EACH (portion, &shift->portions)
        portion_free(*portion);
    runner_dispose(&shift->runner);
    outbox_dispose(&shift->outbox);
    json_decref(shift->board);
    json_decref(shift->taken);
    arena_dispose(&shift->arena);
}

static bool send(Shift *shift, const char *portion, Evidence *evidence_file, Error *error) {
    SCOPED(string_dispose) char *name = xformat("%020.6f-%s", clock_seconds(), portion);
    json_put_text(evidence_file->facts, "portion", portion);
    return outbox_add(&shift->outbox, name, evidence_file, error);
}

bool shift_report(Shift *shift, TakenPortion *portion, Error *error) {
    SCOPED(evidence_dispose) Evidence evidence_file = {0};
    const Assessment *assessment = &portion->assessment;
    size_t decided = 0;
    VEC_EACH (run, &portion->order.runs)
        decided += assessment_ruling(assessment, *run) != NULL;
    if (!assessment->done && decided == portion->reported)
        return true;
    portion->reported = decided;
    VEC_EACH (run, &assessment->result.runs)
        shift->met_fault = shift->met_fault || run->verdict == VERDICT_INTERNAL_ERROR;
    return node_pack(&evidence_file, portion->shared, assessment, &portion->order,
                     portion->order.chunks.items[0].items, error) &&
           send(shift, portion->name, &evidence_file, error);
}

// The other tasks' footprints bear on a plan, and are not frozen with the task.
static bool find_plan(Plan **out, Shift *shift, const json_t *json, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    Order order;
    buf_add_text(&text, json_get_text(json, "edition"));
    json_write(&text, json_object_get(json, "footprints"), JSON_COMPACT);
    Digest key = digest_of(buf_bytes(&text));
    VEC_EACH (known, &shift->plans) {
        if (digest_equal(&known->key, &key)) {
            *out = known->plan;
            shift->runner.course = known->plan->task->course;
            return true;
        }
    }
    // The plan outlasts the portion's copy of the order.
    order_from_json(&order, &shift->arena, json);
    if (!node_plan(out, &shift->runner, shift->folder, &order, error))
        return false;
    *VEC_ADD(&shift->arena, &shift->plans) = (KnownPlan){key, *out};
    return true;
}

static OwnRun own_run_of(Arena *arena, const json_t *json) {
    return (OwnRun){.arguments = json_to_raw_text(arena, json_object_get(json, "arguments")),
                    .input = json_to_raw_text(arena, json_object_get(json, "input")),
                    .ranks = (int)json_get_integer(json, "ranks")};
}

static bool open_portion(Shift *shift, TakenPortion *portion, const Evidence *file, Error *error) {
    const json_t *order = json_object_get(file->facts, "order");
    const json_t *manner = json_object_get(file->facts, "manner");
    OwnRun own = own_run_of(&portion->arena, manner);
    Plan *plan;
    if (!order_from_json(&portion->order, &portion->arena, order) ||
        !portion->order.chunks.items[0].count)
        return fail(error, "the order in %s/portions/%s is damaged", shift->folder, portion->name);
    if (!find_plan(&plan, shift, order, error) ||
        (own_run_is_set(&own) && !shift->plan_own_run(&plan, &own, portion->name, error)))
        return false;
    node_begin_assessment(&portion->assessment, plan, &portion->order,
                          &portion->order.chunks.items[0].items->hand_in);
    portion->assessment.is_reference = json_get_bool(manner, "is_reference");
    portion->assessment.shows_output = json_get_bool(manner, "shows_output");
    return node_learn(&shift->runner, portion->shared, file, error);
}

// One that cannot be opened takes no other down. One that cannot be read yet is tried again.
static bool take_portion(Shift *shift, const char *name, Error *error) {
    SCOPED(evidence_dispose) Evidence file = {0};
    SCOPED(error_dispose) Error fault = {0};
    SCOPED(string_dispose) char *path = xformat("%s/portions/%s", shift->folder, name);
    if (!evidence_file_read(&file, path))
        return true;
    TakenPortion *portion = xalloc(sizeof *portion);
    portion->name = arena_strdup(&portion->arena, name);
    portion->shared = json_object();
    json_put_bool(shift->taken, name, true);
    if (open_portion(shift, portion, &file, &fault)) {
        *VEC_ADD(&shift->arena, &shift->portions) = portion;
        return true;
    }
    portion_free(portion);
    SCOPED(evidence_dispose) Evidence reply = evidence_new();
    json_put_text(reply.facts, "fault", error_text(&fault));
    shift->met_fault = true;
    return send(shift, name, &reply, error);
}

const json_t *shift_standing(const Shift *shift, const TakenPortion *portion) {
    return json_object_get(json_object_get(shift->board, "portions"), portion->name);
}

static bool read_board(Shift *shift, Error *error) {
    json_t *news = mailbox_read_news(&shift->server, shift->folder, "board");
    const char *name;
    const json_t *standing;
    if (!news)
        return true;
    json_decref(shift->board);
    shift->board = news;
    json_object_foreach (json_object_get(news, "portions"), name, standing)
        if (!json_object_get(shift->taken, name) && !take_portion(shift, name, error))
            return false;
    return true;
}

static bool write_status(Shift *shift, Error *error) {
    json_t *slow = json_object();
    SCOPED(json_dispose)
    json_t *status = json_pack("{siso}", "cores", shift->runner.options.jobs, "slow", slow);
    VEC_EACH (portion, &shift->portions)
        if ((*portion)->is_slow)
            json_put_bool(slow, (*portion)->name, true);
    shift->next_status = clock_seconds() + BEAT_SECONDS;
    return mailbox_write(shift->folder, "status", status, error);
}

bool shift_look(Shift *shift, Error *error) {
    if (!outbox_flush(&shift->outbox, false, error) || !read_board(shift, error))
        return false;
    bool is_idle = !json_object_size(json_object_get(shift->board, "portions"));
    bool was_suspended = outbox_saw_suspension();
    shift->is_last = !order_exists(shift->folder) ||
                     (!was_suspended && clock_seconds() > shift->server.heard_at + LONGEST_SILENCE);
    shift->is_over = shift->is_last || was_suspended || (is_idle && shift->met_fault);
    return shift->is_over || clock_seconds() < shift->next_status || write_status(shift, error);
}
