#include "model/codec.h"

#include <math.h>

typedef enum { FOR_EXPORT, FOR_STORE, FOR_SUMMARY } Purpose;

static void put_flag(json_t *object, const char *key, bool value) {
    if (value)
        json_put_bool(object, key, true);
}

static void put_points(json_t *object, const char *key, bool known, double points) {
    if (known)
        json_put_number(object, key, points);
    else
        json_object_set_new(object, key, json_null());
}

static json_t *texts_to_json(const Strings *texts) {
    json_t *list = json_array();
    VEC_EACH (text, texts)
        json_array_append_new(list, json_text(*text));
    return list;
}

static json_t *params_to_json(const Params *params) {
    json_t *json = json_object();
    VEC_EACH (param, params)
        json_put_text(json, param->name, param->value);
    return json;
}

static json_t *ending_to_json(int code) {
    return code == RANK_DID_NOT ? json_null() : json_integer(code);
}

static void put_ranks(json_t *object, const RankOutputs *ranks) {
    VEC_EACH (rank, ranks)
        json_array_append_new(
            json_put_array(object, "by_rank"),
            json_pack("{sisosososo}", "rank", (int)(rank - ranks->items), "exit",
                      ending_to_json(rank->exit), "signal", ending_to_json(rank->signal), "stdout",
                      json_text(rank->output), "stderr", json_text(rank->errors)));
}

static void put_provenance(json_t *object, const Provenance *provenance) {
    json_t *json = json_object();
    json_put_text(json, "run", provenance->run.hex);
    if (provenance->unmet) {
        json_put_integer(json, "unmet", (int64_t)provenance->unmet);
        json_put_text(json, "standard", provenance->standard.hex);
        json_put_text(json, "origin", provenance->origin.hex);
    }
    json_object_set_new(object, "provenance", json);
}

static json_t *advice_to_json(const SpeedAdvices *list) {
    json_t *json = json_array();
    VEC_EACH (advice, list)
        json_array_append_new(json, json_pack("{sosososi}", "kind", json_text(advice->kind),
                                              "where", json_text(advice->where), "text",
                                              json_text(advice->text), "weight", advice->weight));
    return json;
}

static void put_count(json_t *json, const RunCount *count, Purpose purpose) {
    if (count->chain <= 0)
        return;
    json_put_number(json, "parallelism",
                    round(100 * parallelism_of(count->work, count->chain)) / 100);
    json_put_number(json, "work", count->work);
    json_put_number(json, "chain", count->chain);
    if (count->serial_work > 0)
        json_put_number(json, "serial_work", count->serial_work);
    if (count->reference_chain > 0) {
        json_put_number(json, "reference_work", count->reference_work);
        json_put_number(json, "reference_chain", count->reference_chain);
    }
    if (count->advice.count)
        json_object_set_new(json, "advice", advice_to_json(&count->advice));
    if (purpose == FOR_STORE && count->evidence.hex[0])
        json_put_text(json, "counted_run", count->evidence.hex);
}

static void put_test(json_t *json, const RunResult *run) {
    json_put_text(json, "test", run->test);
    json_put_text(json, "label", run->label);
    json_put_integer(json, "ranks", run->ranks);
    json_put_integer(json, "threads", run->threads);
    json_put_integer(json, "gpus", run->gpus);
    json_object_set_new(json, "params", params_to_json(&run->params));
    json_put_bool(json, "hidden", run->hidden);
    put_flag(json, "result_only", run->result_only);
    put_flag(json, "extra", run->extra);
}

static json_t *run_to_json(const RunResult *run, Purpose purpose) {
    json_t *json = json_object();
    put_test(json, run);
    json_put_text(json, "verdict", verdict_name(run->verdict));
    put_points(json, "score", verdict_is_final(run->verdict), run->earned);
    json_put_number(json, "max_score", run->max_score);
    json_put_text(json, "message", run->message);
    json_object_set_new(json, "warnings", texts_to_json(&run->warnings));
    if (run->seconds >= 0)
        json_put_number(json, "seconds", run->seconds);
    put_ranks(json, &run->by_rank);
    put_count(json, &run->count, purpose);
    if (run->gpu_profile.count)
        json_object_set_new(json, "gpu_profile", gpu_profile_to_json(&run->gpu_profile));
    put_flag(json, "emulated", run->emulated);
    put_flag(json, "shared_gpu", run->shared_gpu);
    if (purpose == FOR_STORE && run->provenance.run.hex[0])
        put_provenance(json, &run->provenance);
    if (purpose == FOR_STORE && run->share > 0 && run->verdict != VERDICT_PASSED)
        json_put_number(json, "share", run->share);
    put_flag(json, "skipped_by_plan", purpose == FOR_STORE && run->skipped_by_plan);
    return json;
}

static bool fits_in_row(const RunResult *run) {
    return run->count.chain <= 0 && !run->gpu_profile.count;
}

static json_t *run_to_row(const RunResult *run) {
    int flags = run->hidden * RUN_HIDDEN | run->result_only * RUN_RESULT_ONLY |
                run->emulated * RUN_EMULATED | run->shared_gpu * RUN_SHARED_GPU |
                run->skipped_by_plan * RUN_SKIPPED_BY_PLAN | run->extra * RUN_EXTRA;
    return json_pack("[ooiiioooooooi]", json_text(run->test), json_text(run->label), run->ranks,
                     run->threads, run->gpus, params_to_json(&run->params),
                     json_text(verdict_name(run->verdict)), json_number(run->earned),
                     json_number(run->max_score), json_number(run->seconds),
                     json_text(run->message), texts_to_json(&run->warnings), flags);
}

// A student would take the figure so far for their score.
static bool hides_figure(const Grade *grade) {
    return grade->for_student && grade->holds.count;
}

static void put_score(json_t *json, const Grade *grade) {
    put_points(json, "score", grade_has_score(grade), grade->earned);
    json_put_number(json, "max_score", grade->max_score);
    put_points(json, "earned", !hides_figure(grade), grade->earned);
    json_put_bool(json, "complete", grade->complete);
}

// The keys of a result, with the grade's points in place of the tests'.
static void put_result(json_t *json, const Grade *grade, Purpose purpose) {
    const Result *result = &grade->tests;
    json_put_text(json, "task", result->task);
    json_put_text(json, "verdict", verdict_name(result->verdict));
    put_score(json, grade);
    json_put_bool(json, "ran", result->ran);
    json_put_bool(json, "emulated", result->emulated);
    json_put_text(json, "message", result->message);
    json_t *runs = json_put_array(json, "runs");
    VEC_EACH (run, &result->runs)
        json_array_append_new(runs, purpose == FOR_SUMMARY && fits_in_row(run)
                                        ? run_to_row(run)
                                        : run_to_json(run, purpose));
    if (purpose == FOR_EXPORT) {
        SCOPED(arena_dispose) Arena arena = {0};
        SpeedAdvices advice = result_advice(&arena, result);
        json_object_set_new(json, "advice", advice_to_json(&advice));
    }
    put_flag(json, "ambiguous", result->ambiguous);
    put_flag(json, "attempts_pending", result->attempts_pending);
    put_flag(json, "starter", purpose != FOR_EXPORT && result->is_starter);
    if (result->remark)
        json_put_text(json, "remark", result->remark);
}

json_t *result_to_json(const Result *result) {
    json_t *json = json_object();
    Grade plain = grade_of_trial(result);
    put_result(json, &plain, FOR_STORE);
    return json;
}

static void put_notes(json_t *json, const Notes *notes) {
    static const char *const flags[NOTE_KIND_COUNT] = {[NOTE_ANSWER_GONE] = "answer_gone",
                                                       [NOTE_CHANGED_AFTER_CLOSING] =
                                                           "changed_after_closing",
                                                       [NOTE_OTHER_FILES_LATE] = "other_files_late",
                                                       [NOTE_FIX_LAPSED] = "fix_lapsed"};
    SCOPED(arena_dispose) Arena arena = {0};
    json_t *lines = json_put_array(json, "notes");
    VEC_EACH (note, notes) {
        json_array_append_new(lines, json_text(note_line(&arena, note)));
        put_flag(json, flags[note->kind], flags[note->kind]);
    }
}

static void put_receipt(json_t *json, const Grade *grade) {
    const Receipt *receipt = &grade->receipt;
    json_put_text(json, "dated_by", receipt->dated ? dated_by_name(receipt->dated_by) : NULL);
    json_put_text(json, "commit", receipt->commit);
    json_put_text(json, "snapshot", receipt->snapshot);
    json_put_time(json, "first_seen", receipt->first_seen);
    json_put_time(json, "committed", receipt->committed);
    json_put_bool(json, "late", grade->late);
    json_put_bool(json, "stale", grade->stale);
    if (receipt->handed_in)
        json_put_time(json, "handed_in", receipt->handed_in);
    if (receipt->fixed_snapshot)
        json_put_text(json, "fixed_snapshot", receipt->fixed_snapshot);
    put_notes(json, &grade->notes);
    put_flag(json, "sent_to_server", receipt->was_sent);
    if (receipt->picked)
        json_put_text(json, "picked", receipt->picked);
    put_flag(json, "unsandboxed", grade->tests.unsandboxed);
    if (receipt->best_of)
        json_put_integer(json, "attempts", receipt->best_of);
}

static json_t *attempts_to_json(const Attempts *attempts) {
    json_t *json = json_object();
    json_put_integer(json, "chosen", (int64_t)attempts->chosen);
    json_put_integer(json, "closes", attempts->closes);
    json_put_integer(json, "choices", attempts->choices);
    if (attempts->looked)
        json_put_integer(json, "looked", attempts->looked);
    VEC_EACH (attempt, &attempts->list) {
        const Dating *dating = &attempt->dating;
        json_array_append_new(
            json_put_array(json, "list"),
            json_pack(ATTEMPT_LAYOUT, (json_int_t)dating->earliest, (json_int_t)dating->latest,
                      (int)dating->by, (json_int_t)dating->committed, attempt->points,
                      attempt->incomplete, attempt->absent, (json_int_t)attempt->fix));
    }
    return json;
}

static json_t *work_to_json(const GradedWork *work, Purpose purpose) {
    json_t *json = json_object();
    Grade plain = grade_of_work(work);
    put_result(json, &plain, purpose);
    put_receipt(json, &plain);
    if (work->receipt.work)
        json_put_text(json, "work", work->receipt.work);
    json_object_set_new(json, "entries", attempts_to_json(&work->attempts));
    VEC_EACH (note, &work->notes)
        if (note->student_text)
            json_array_append_new(
                json_put_array(json, "student_notes"),
                json_pack("[io]", (int)(note - work->notes.items), json_text(note->student_text)));
    VEC_EACH (doubt, &work->doubts)
        json_array_append_new(json_put_array(json, "doubts"),
                              json_pack("[soI]", hold_kind_name(doubt->kind),
                                        json_text(doubt->text), (json_int_t)doubt->since));
    return json;
}

json_t *graded_work_to_json(const GradedWork *work) {
    return work_to_json(work, FOR_STORE);
}

json_t *graded_work_to_summary(const GradedWork *work) {
    return work_to_json(work, FOR_SUMMARY);
}

static json_t *line_to_json(const ScoreLine *line) {
    json_t *json = json_object();
    json_put_text(json, "kind", score_line_name(line->kind));
    json_put_number(json, "points", line->points);
    json_put_text(json, "text", line->text);
    if (line->by)
        json_put_text(json, "by", line->by);
    if (line->account)
        json_put_text(json, "account", line->account);
    if (line->decision) {
        json_put_time(json, "at", line->at);
        json_put_integer(json, "decision", line->decision);
    }
    if (line->item)
        json_put_text(json, "item", line->item);
    if (score_line_has_maximum(line))
        json_put_number(json, "max_points", line->max_points);
    return json;
}

static json_t *comment_to_json(const Comment *comment) {
    json_t *json = json_object();
    json_put_text(json, "where", comment->place);
    json_put_text(json, "text", comment->text);
    json_put_number(json, "deduct", comment->is_repeat ? 0 : comment->points);
    json_put_text(json, "item", comment->item);
    json_put_bool(json, "earlier", comment->is_earlier);
    json_put_text(json, "snapshot", comment->snapshot);
    if (comment->by)
        json_put_text(json, "by", comment->by);
    json_put_time(json, "at", comment->at);
    json_put_integer(json, "decision", comment->decision);
    return json;
}

static void put_task_grade(json_t *json, const Grade *grade) {
    json_put_text(json, "team", grade->team);
    json_put_bool(json, "outdated", grade->outdated);
    put_result(json, grade, FOR_EXPORT);
    put_receipt(json, grade);
    put_points(json, "test_score", grade->tests.complete && !hides_figure(grade),
               grade->tests.earned);
    json_put_bool(json, "late_uncertain", grade->late_uncertain);
    json_put_bool(json, "provisional", grade->provisional);
    json_put_integer(json, "late_days", grade->late_days);
    json_put_integer(json, "late_days_used", grade->late_days_used);
    VEC_EACH (line, &grade->breakdown)
        json_array_append_new(json_put_array(json, "breakdown"), line_to_json(line));
    VEC_EACH (comment, &grade->comments)
        json_array_append_new(json_put_array(json, "comments"), comment_to_json(comment));
    json_put_time(json, "due", grade->due);
    if (grade->unmarked.count)
        json_object_set_new(json, "unmarked", texts_to_json(&grade->unmarked));
    json_put_bool(json, "excused", grade->excused);
}

static json_t *part_to_json(const TotalPart *part) {
    json_t *json = json_object();
    json_put_text(json, "task", part->task);
    json_put_number(json, "weight", part->weight);
    put_points(json, "score", part->has_score, part->score);
    put_points(json, "max_score", part->enrolled, part->max_score);
    json_put_bool(json, "excused", part->excused);
    return json;
}

static void put_total(json_t *json, const Grade *grade) {
    json_put_text(json, "task", grade->tests.task);
    json_put_bool(json, "late", grade->late);
    json_put_bool(json, "late_uncertain", grade->late_uncertain);
    json_put_bool(json, "provisional", grade->provisional);
    json_put_bool(json, "stale", grade->stale);
    json_put_bool(json, "outdated", grade->outdated);
    json_put_bool(json, "emulated", grade->tests.emulated);
    VEC_EACH (part, &grade->parts)
        json_array_append_new(json_put_array(json, "parts"), part_to_json(part));
    put_score(json, grade);
    json_put_bool(json, "excused", grade->excused);
    json_put_text(json, "message", grade->tests.message);
}

static void put_trial(json_t *json, const Grade *grade) {
    const Untested *untested = &grade->untested;
    put_result(json, grade, FOR_EXPORT);
    json_put_text(json, "commit", grade->receipt.commit);
    if (untested->counted) {
        json_put_number(json, "hidden_points", untested->hidden);
        json_put_number(json, "skipped_points", untested->skipped);
    }
    if (untested->rubric > 0)
        json_put_number(json, "rubric_points", untested->rubric);
}

json_t *grade_to_json(const Grade *grade) {
    json_t *json = json_object();
    if (grade->kind == GRADE_OF_TRIAL) {
        put_trial(json, grade);
        return json;
    }
    json_put_text(json, "id", grade->id);
    json_put_text(json, "name", grade->name);
    if (grade->kind == GRADE_OF_TOTAL)
        put_total(json, grade);
    else
        put_task_grade(json, grade);
    json_t *holds = json_put_array(json, "holds");
    VEC_EACH (hold, &grade->holds)
        json_array_append_new(holds, json_pack("{sssoso}", "kind", hold_kind_name(hold->kind),
                                               "text", json_text(hold->text), "way_out",
                                               json_text(hold->way_out)));
    return json;
}

const char *edits_to_json(Arena *arena, const CommitEdits *edits) {
    SCOPED(json_dispose) json_t *list = json_array();
    Buf text = {0};
    VEC_EACH (edit, edits)
        json_array_append_new(list,
                              json_pack("[Io]", (json_int_t)edit->time,
                                        edit->unknown ? json_null() : texts_to_json(&edit->paths)));
    json_write(&text, list, JSON_COMPACT);
    return buf_finish(&text, arena);
}
