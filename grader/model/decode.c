#include "model/codec.h"

static const char *text_or_null(Arena *arena, const json_t *object, const char *key) {
    const char *text = json_get_text(object, key);
    return text ? arena_strdup(arena, text) : NULL;
}

static const char *text_of(Arena *arena, const json_t *value) {
    return json_is_string(value) ? arena_strdup(arena, json_string_value(value)) : "";
}

static const char *text_at(Arena *arena, const json_t *object, const char *key) {
    return text_of(arena, json_object_get(object, key));
}

static int ending_at(const json_t *rank, const char *key) {
    const json_t *code = json_object_get(rank, key);
    return json_is_integer(code) ? (int)json_integer_value(code) : RANK_DID_NOT;
}

static Provenance provenance_from_json(const json_t *json) {
    Provenance provenance = {0};
    if (!digest_parse(&provenance.run, json_get_text(json, "run")))
        return (Provenance){0};
    if (digest_parse(&provenance.standard, json_get_text(json, "standard")))
        provenance.unmet = (size_t)json_get_integer(json, "unmet");
    if (!digest_parse(&provenance.origin, json_get_text(json, "origin")))
        provenance.origin = (Digest){0};
    return provenance;
}

static void read_lists(RunResult *run, Arena *arena, json_t *params, const json_t *warnings,
                       const json_t *ranks) {
    size_t index;
    const char *name;
    const json_t *item;
    json_object_foreach (params, name, item)
        *VEC_ADD(arena, &run->params) = (Param){arena_strdup(arena, name), text_of(arena, item)};
    json_array_foreach (warnings, index, item)
        *VEC_ADD(arena, &run->warnings) = text_of(arena, item);
    json_array_foreach (ranks, index, item)
        *VEC_ADD(arena, &run->by_rank) =
            (RankOutput){ending_at(item, "exit"), ending_at(item, "signal"),
                         text_at(arena, item, "stdout"), text_at(arena, item, "stderr")};
}

static RunCount count_from_json(Arena *arena, const json_t *run) {
    RunCount count = {.work = json_get_number(run, "work"),
                      .chain = json_get_number(run, "chain"),
                      .serial_work = json_get_number(run, "serial_work"),
                      .reference_work = json_get_number(run, "reference_work"),
                      .reference_chain = json_get_number(run, "reference_chain")};
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(run, "advice"), index, item)
        *VEC_ADD(arena, &count.advice) =
            (SpeedAdvice){text_at(arena, item, "kind"), text_at(arena, item, "where"),
                          text_at(arena, item, "text"), (int)json_get_integer(item, "weight")};
    if (!digest_parse(&count.evidence, json_get_text(run, "counted_run")))
        count.evidence = (Digest){0};
    return count;
}

static RunResult run_from_json(Arena *arena, const json_t *json) {
    const json_t *seconds = json_object_get(json, "seconds");
    RunResult run = {.test = text_at(arena, json, "test"),
                     .label = text_at(arena, json, "label"),
                     .ranks = (int)json_get_integer(json, "ranks"),
                     .threads = (int)json_get_integer(json, "threads"),
                     .gpus = (int)json_get_integer(json, "gpus"),
                     .hidden = json_get_bool(json, "hidden"),
                     .result_only = json_get_bool(json, "result_only"),
                     .verdict = verdict_parse(json_get_text(json, "verdict")),
                     .earned = json_get_number(json, "score"),
                     .max_score = json_get_number(json, "max_score"),
                     .share = json_get_number(json, "share"),
                     .extra = json_get_bool(json, "extra"),
                     .message = text_at(arena, json, "message"),
                     .seconds = seconds ? json_number_value(seconds) : -1,
                     .emulated = json_get_bool(json, "emulated"),
                     .shared_gpu = json_get_bool(json, "shared_gpu"),
                     .skipped_by_plan = json_get_bool(json, "skipped_by_plan"),
                     .provenance = provenance_from_json(json_object_get(json, "provenance")),
                     .count = count_from_json(arena, json)};
    run.gpu_profile = gpu_profile_from_json(arena, json_object_get(json, "gpu_profile"));
    read_lists(&run, arena, json_object_get(json, "params"), json_object_get(json, "warnings"),
               json_object_get(json, "by_rank"));
    return run;
}

static RunResult run_from_row(Arena *arena, json_t *row) {
    RunResult run = {0};
    json_t *test = NULL, *label = NULL, *params = NULL, *verdict = NULL, *message = NULL,
           *warnings = NULL;
    int flags = 0;
    json_unpack(row, "[ooiiiooFFFooi]", &test, &label, &run.ranks, &run.threads, &run.gpus, &params,
                &verdict, &run.earned, &run.max_score, &run.seconds, &message, &warnings, &flags);
    run.test = text_of(arena, test);
    run.label = text_of(arena, label);
    run.verdict = verdict_parse(json_string_value(verdict));
    run.message = text_of(arena, message);
    run.hidden = flags & RUN_HIDDEN;
    run.result_only = flags & RUN_RESULT_ONLY;
    run.extra = flags & RUN_EXTRA;
    run.emulated = flags & RUN_EMULATED;
    run.shared_gpu = flags & RUN_SHARED_GPU;
    run.skipped_by_plan = flags & RUN_SKIPPED_BY_PLAN;
    read_lists(&run, arena, params, warnings, NULL);
    return run;
}

Result result_from_json(Arena *arena, const json_t *json) {
    Result result = {.task = text_at(arena, json, "task"),
                     .verdict = verdict_parse(json_get_text(json, "verdict")),
                     .message = text_at(arena, json, "message"),
                     .earned = json_get_number(json, "earned"),
                     .max_score = json_get_number(json, "max_score"),
                     .complete = json_get_bool(json, "complete"),
                     .ran = json_get_bool(json, "ran"),
                     .emulated = json_get_bool(json, "emulated"),
                     .ambiguous = json_get_bool(json, "ambiguous"),
                     .attempts_pending = json_get_bool(json, "attempts_pending"),
                     .unsandboxed = json_get_bool(json, "unsandboxed"),
                     .is_starter = json_get_bool(json, "starter"),
                     .remark = text_or_null(arena, json, "remark")};
    size_t index;
    json_t *run;
    json_array_foreach (json_object_get(json, "runs"), index, run)
        *VEC_ADD(arena, &result.runs) =
            json_is_array(run) ? run_from_row(arena, run) : run_from_json(arena, run);
    return result;
}

static Receipt receipt_from_json(Arena *arena, const json_t *json) {
    Receipt receipt = {.snapshot = text_or_null(arena, json, "snapshot"),
                       .commit = text_or_null(arena, json, "commit"),
                       .fixed_snapshot = text_or_null(arena, json, "fixed_snapshot"),
                       .work = text_or_null(arena, json, "work"),
                       .picked = text_or_null(arena, json, "picked"),
                       .first_seen = json_get_time(json, "first_seen"),
                       .committed = json_get_time(json, "committed"),
                       .handed_in = json_get_time(json, "handed_in"),
                       .was_sent = json_get_bool(json, "sent_to_server"),
                       .best_of = (int)json_get_integer(json, "attempts")};
    for (DatedBy by = 0; by < DATED_BY_COUNT && !receipt.dated; by++) {
        receipt.dated = string_equal(json_get_text(json, "dated_by"), dated_by_name(by));
        receipt.dated_by = by;
    }
    return receipt;
}

static Notes notes_from_json(Arena *arena, const json_t *json) {
    Notes notes = {0};
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(json, "notes"), index, item)
        *VEC_ADD(arena, &notes) = note_of_line(text_of(arena, item));
    json_array_foreach (json_object_get(json, "student_notes"), index, item) {
        size_t place = (size_t)json_integer_value(json_array_get(item, 0));
        if (place < notes.count)
            notes.items[place].student_text = text_of(arena, json_array_get(item, 1));
    }
    return notes;
}

static ScoreLine line_from_json(Arena *arena, const json_t *json) {
    ScoreLine line = {.points = json_get_number(json, "points"),
                      .max_points = json_get_number(json, "max_points"),
                      .text = text_at(arena, json, "text")};
    while (line.kind < LINE_SCORE &&
           !string_equal(json_get_text(json, "kind"), score_line_name(line.kind)))
        line.kind++;
    return line;
}

StudentView student_view_from_json(Arena *arena, const json_t *json) {
    Result tests = result_from_json(arena, json);
    VEC_EACH (run, &tests.runs)
        run->withheld = run->hidden && run->seconds < 0 && verdict_is_final(run->verdict);
    Grade grade = grade_of_trial(&tests);
    grade.kind = json_object_get(json, "holds") ? GRADE_OF_TASK : GRADE_OF_TRIAL;
    grade.for_student = true;
    grade.excused = json_get_bool(json, "excused");
    grade.notes = notes_from_json(arena, json);
    size_t index;
    const json_t *line;
    json_array_foreach (json_object_get(json, "breakdown"), index, line)
        *VEC_ADD(arena, &grade.breakdown) = line_from_json(arena, line);
    return (StudentView){grade};
}

static bool read_attempt(Attempt *out, json_t *json) {
    json_int_t earliest, latest, committed, fix;
    int by, incomplete, absent;
    double points;
    if (json_unpack(json, ATTEMPT_LAYOUT, &earliest, &latest, &by, &committed, &points, &incomplete,
                    &absent, &fix) != 0 ||
        by < 0 || by >= DATED_BY_COUNT)
        return false;
    *out = (Attempt){{earliest, latest, (DatedBy)by, committed}, points, incomplete, absent, fix};
    return true;
}

static bool read_attempts(Attempts *out, Arena *arena, const json_t *json) {
    *out = (Attempts){.chosen = (size_t)json_get_integer(json, "chosen"),
                      .closes = json_get_integer(json, "closes"),
                      .choices = json_get_integer(json, "choices"),
                      .looked = json_get_integer(json, "looked")};
    size_t index;
    json_t *attempt;
    json_array_foreach (json_object_get(json, "list"), index, attempt)
        if (!read_attempt(VEC_ADD(arena, &out->list), attempt))
            return false;
    return out->chosen < out->list.count;
}

static Holds doubts_from_json(Arena *arena, const json_t *json) {
    Holds doubts = {0};
    size_t index;
    const json_t *row;
    json_array_foreach (json_object_get(json, "doubts"), index, row) {
        Hold doubt = {.text = text_of(arena, json_array_get(row, 1)),
                      .since = json_integer_value(json_array_get(row, 2))};
        if (hold_kind_parse(&doubt.kind, json_string_value(json_array_get(row, 0))))
            *VEC_ADD(arena, &doubts) = doubt;
    }
    return doubts;
}

const GradedWork *graded_work_from_json(Arena *arena, const json_t *json) {
    GradedWork *work = arena_alloc(arena, sizeof *work);
    work->tests = result_from_json(arena, json);
    work->receipt = receipt_from_json(arena, json);
    work->notes = notes_from_json(arena, json);
    work->doubts = doubts_from_json(arena, json);
    return read_attempts(&work->attempts, arena, json_object_get(json, "entries")) ? work : NULL;
}

CommitEdits edits_from_json(Arena *arena, const char *text) {
    SCOPED(json_dispose) json_t *list = json_loads(text, 0, NULL);
    CommitEdits edits = {0};
    size_t index, number;
    const json_t *row, *path;
    json_array_foreach (list, index, row) {
        CommitEdit *edit = VEC_ADD(arena, &edits);
        edit->time = json_integer_value(json_array_get(row, 0));
        edit->unknown = !json_is_array(json_array_get(row, 1));
        json_array_foreach (json_array_get(row, 1), number, path)
            *VEC_ADD(arena, &edit->paths) = text_of(arena, path);
    }
    return edits;
}

static FindingKind finding_kind(const json_t *event, bool is_warning) {
    if (!event)
        return FINDING_NONE;
    if (is_warning)
        return FINDING_WARNING;
    return verdict_parse(json_get_text(event, "verdict")) == VERDICT_DEADLOCK ? FINDING_DEADLOCK
                                                                              : FINDING_ERROR;
}

Finding finding_from_json(const json_t *event, bool is_warning) {
    const json_t *other = json_object_get(event, "other");
    const char *text = json_get_text(event, "text"), *other_text = json_get_text(other, "text");
    return (Finding){finding_kind(event, is_warning), json_get_text(event, "where"),
                     text ? text : "", json_get_text(other, "where"), other_text ? other_text : ""};
}
