#include "judge/result.h"

#include <math.h>

double result_rounded(double points) {
    return round(points * 1e6) / 1e6 + 0.0;
}

Verdict result_verdict(const json_t *result_or_run) {
    return verdict_parse(json_get_text(result_or_run, "verdict"));
}

bool result_is_complete(const json_t *result) {
    return json_get_bool(result, "complete");
}

bool result_has_failure(const json_t *result) {
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        if (result_verdict(run) != VERDICT_PASSED && verdict_is_final(result_verdict(run)))
            return true;
    return false;
}

static void put_points(json_t *object, bool known, double score, double max_score) {
    if (known)
        json_put_number(object, "score", result_rounded(score));
    else
        json_object_set_new(object, "score", json_null());
    json_put_number(object, "max_score", result_rounded(max_score));
}

static json_t *describe_run(const Run *run, const Ruling *ruling) {
    json_t *entry = json_object(), *params = json_object();
    json_put_text(entry, "test", run->test);
    json_put_text(entry, "label", run->label);
    json_put_integer(entry, "ranks", run->ranks);
    json_put_integer(entry, "threads", run->threads);
    json_put_integer(entry, "gpus", run->gpus);
    VEC_EACH (param, &run->params)
        json_put_text(params, param->name, param->value);
    json_object_set_new(entry, "params", params);
    json_put_bool(entry, "hidden", run->hidden);
    if (run->result_only)
        json_put_bool(entry, "result_only", true);
    json_put_text(entry, "verdict", verdict_name(ruling->verdict));
    put_points(entry, verdict_is_final(ruling->verdict), ruling->share * run->points, run->points);
    json_put_text(entry, "message", ruling->message);
    json_t *warnings = json_put_array(entry, "warnings");
    VEC_EACH (warning, &ruling->warnings)
        json_array_append_new(warnings, json_text(*warning));
    if (ruling->seconds > 0)
        json_put_number(entry, "seconds", round(ruling->seconds * 1e3) / 1e3);
    if (ruling->transcript)
        json_object_set_new(entry, "by_rank", json_loads(ruling->transcript, 0, NULL));
    if (ruling->emulated)
        json_put_bool(entry, "emulated", true);
    if (ruling->shared_gpu)
        json_put_bool(entry, "shared_gpu", true);
    provenance_put(entry, &ruling->provenance);
    return entry;
}

// With a `stride` of 0, the first ruling stands for every run.
static json_t *describe_result(const Task *task, const Ruling *rulings, size_t stride) {
    json_t *result = json_object(), *runs = json_array();
    const Ruling *decisive = NULL;
    bool complete = true, emulated = false;
    double earned = 0;
    for (size_t i = 0; i < task->runs.count; i++) {
        Ruling ruling = rulings[i * stride];
        if (!decisive && ruling.verdict != VERDICT_PASSED)
            decisive = &rulings[i * stride];
        complete = complete && verdict_is_final(ruling.verdict);
        emulated = emulated || ruling.emulated;
        earned += ruling.share * task->runs.items[i].points;
        ruling.message = stride ? ruling.message : "not run";
        json_array_append_new(runs, describe_run(&task->runs.items[i], &ruling));
    }
    json_put_text(result, "task", task->name);
    json_put_text(result, "verdict", verdict_name(decisive ? decisive->verdict : VERDICT_PASSED));
    put_points(result, complete, earned, task->max_score);
    json_put_number(result, "earned", result_rounded(earned));
    json_put_bool(result, "complete", complete);
    json_put_bool(result, "ran", stride != 0);
    json_put_bool(result, "emulated", emulated);
    json_put_text(result, "message", decisive ? decisive->message : "");
    json_object_set_new(result, "runs", runs);
    return result;
}

json_t *result_of_runs(const Task *task, const Ruling *rulings) {
    return describe_result(task, rulings, 1);
}

json_t *result_without_runs(const Task *task, const Ruling *ruling) {
    return describe_result(task, ruling, 0);
}

void result_add_note(json_t *result, const char *text) {
    json_array_append_new(json_put_array(result, "notes"), json_text(text));
}
