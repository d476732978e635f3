#include "trial/recording.h"

#include "assess/requests.h"
#include "base/path.h"
#include "base/text.h"

// The second pass has another timing seed, which shifts the order of messages.
enum { PASSES = 2, NOT_RECORDED = -1 };

typedef struct {
    const RunPlan *plan;
    RunPlan rest; // the same, without the expectations that can be recorded
    int *files;   // by expectation: its place in the recording, or NOT_RECORDED
    int passes_done;
} ReferenceRun;

typedef struct {
    Recording *recording;
    Plan *plan;
    Arena *arena;
    VEC(ReferenceRun) reference_runs;
} Recorder;

static bool is_recordable(const Expectation *expectation) {
    return expectation->origin == EXPECT_GIVEN &&
           (expectation->kind == MATCH_TABLE || expectation->kind == MATCH_TEXT);
}

static int place_of(Recorder *recorder, const Expectation *expectation, bool add) {
    const Task *task = recorder->plan->task;
    Recording *recording = recorder->recording;
    if (!is_recordable(expectation))
        return NOT_RECORDED;
    const char *named = arena_format(recorder->arena, "%s/testcases/%s/%s", task->course->root,
                                     task->name, expectation->source);
    const char *real = path_resolve(recorder->arena, named), *path = real ? real : named;
    VEC_EACH (file, &recording->files)
        if (string_equal(file->path, path))
            return (int)(file - recording->files.items);
    if (!add)
        return NOT_RECORDED;
    *VEC_ADD(recorder->arena, &recording->files) =
        (RecordedFile){.name = expectation->source,
                       .path = path,
                       .state = real ? RECORDED_CHANGED : RECORDED_NEW,
                       .is_table = expectation->kind == MATCH_TABLE,
                       .before = expectation->expected};
    return (int)recording->files.count - 1;
}

static RunPlan without_recordable(Arena *arena, const RunPlan *plan) {
    RunPlan rest = *plan;
    Run *run = arena_copy(arena, plan->run, sizeof *run);
    memset(&run->expectations, 0, sizeof run->expectations);
    rest.run = run;
    rest.checkers = arena_alloc(arena, plan->run->expectations.count * sizeof *rest.checkers);
    for (size_t i = 0; i < plan->run->expectations.count; i++) {
        if (is_recordable(&plan->run->expectations.items[i]))
            continue;
        rest.checkers[run->expectations.count] = plan->checkers[i];
        *VEC_ADD(arena, &run->expectations) = plan->run->expectations.items[i];
    }
    return rest;
}

static void note_run(Recorder *recorder, Strings *list, const RunPlan *plan, const char *text) {
    *VEC_ADD(recorder->arena, list) =
        arena_format(recorder->arena, "%s: %s", plan->run->label, text);
}

static void add_reference_run(Recorder *recorder, const RunPlan *plan) {
    const Run *run = plan->run;
    int *files = arena_alloc(recorder->arena, run->expectations.count * sizeof *files);
    bool wanted = false;
    for (size_t i = 0; i < run->expectations.count; i++) {
        files[i] = place_of(recorder, &run->expectations.items[i], false);
        wanted = wanted || files[i] != NOT_RECORDED;
    }
    if (wanted && plan->skipped)
        note_run(recorder, &recorder->recording->skipped, plan, plan->skipped);
    else if (wanted)
        *VEC_ADD(recorder->arena, &recorder->reference_runs) = (ReferenceRun){
            .plan = plan, .rest = without_recordable(recorder->arena, plan), .files = files};
}

static void keep_takes(Ruling *ruling, Recorder *recorder, const ReferenceRun *reference_run,
                       const Evidence *observation) {
    const Run *run = reference_run->plan->run;
    for (size_t i = 0; i < run->expectations.count; i++) {
        const Expectation *expectation = &run->expectations.items[i];
        SCOPED(buf_dispose) Buf output = {0};
        if (reference_run->files[i] == NOT_RECORDED)
            continue;
        if (!judge_subject(&output, ruling, recorder->arena, expectation, observation))
            return;
        size_t size = output.size;
        *VEC_ADD(recorder->arena,
                 &recorder->recording->files.items[reference_run->files[i]].takes) =
            (Take){reference_run->plan,
                   expectation,
                   reference_run->passes_done,
                   {buf_finish(&output, recorder->arena), size}};
    }
}

static bool need_pass(Ruling *out, Request *request, Recorder *recorder,
                      const ReferenceRun *reference_run) {
    const Spliced *tree = request->plan->reference;
    const Tools *tools = reference_run->plan->tools;
    SCOPED(job_output_dispose) JobOutput build = {0};
    SCOPED(job_output_dispose) JobOutput run = {0};
    Launch launch;
    if (!need_build(&build, request, tools, tree, SCOPE_COURSE))
        return false;
    if (!build_succeeded(&build))
        return need_blame(out, request, tools, tree, &build.evidence, true);
    if (!need_launch(&launch, request, reference_run->plan))
        return false;
    Executable program = executable_of(request->arena, request->plan, tree, &build);
    launch.plan = &reference_run->rest;
    launch.order.program = &program;
    launch.order.timing_seed = reference_run->passes_done;
    if (!need_observation(&run, request, &launch, tree, SCOPE_CALL) ||
        !need_ruling(out, request, &launch, &run.evidence, build.evidence.facts, SCOPE_CALL))
        return false;
    if (out->verdict == VERDICT_PASSED)
        keep_takes(out, recorder, reference_run, &run.evidence);
    return true;
}

// The first failure is made a fault, so that the other runs are not waited for.
static bool need_passes(Request *request, size_t index, void *context) {
    Recorder *recorder = context;
    ReferenceRun *reference_run = &recorder->reference_runs.items[index];
    const RunPlan *plan = reference_run->plan;
    Ruling ruling;
    do {
        if (!need_pass(&ruling, request, recorder, reference_run))
            return false;
    } while (ruling.verdict == VERDICT_PASSED && ++reference_run->passes_done < PASSES);
    if (ruling.verdict == VERDICT_SKIPPED)
        note_run(recorder, &recorder->recording->skipped, plan, ruling.message);
    if (ruling.verdict == VERDICT_SKIPPED || ruling.verdict == VERDICT_PASSED)
        return true;
    if (ruling.verdict != VERDICT_INTERNAL_ERROR)
        note_run(
            recorder, &recorder->recording->failures, plan,
            arena_format(request->arena, "%s\n%s", verdict_words(ruling.verdict), ruling.message));
    return request_fail(request, "%s: %s", plan->run->label, ruling.message);
}

static bool run_all(Recorder *recorder, Error *error) {
    if (requests_run(recorder->plan, recorder->reference_runs.count, need_passes, recorder, error))
        return true;
    if (recorder->plan->runner->interruption)
        return fail(error, "interrupted; nothing was written");
    return recorder->recording->failures.count > 0;
}

bool recording_make(Recording *out, Plan *plan, const Strings *only, Error *error) {
    const Task *task = plan->task;
    Recorder recorder = {.recording = out, .plan = plan, .arena = &plan->runner->arena};
    *out = (Recording){0};
    if (plan->reference->status != SPLICE_READY) {
        strings_add(recorder.arena, &out->failures, plan->reference->message);
        return true;
    }
    VEC_EACH (run, &task->runs)
        VEC_EACH (expectation, &run->expectations)
            place_of(&recorder, expectation, !only->count || strings_contain(only, run->test));
    for (size_t i = 0; i < task->runs.count; i++)
        add_reference_run(&recorder, &plan->runs[i]);
    if (!run_all(&recorder, error))
        return false;
    if (out->failures.count)
        out->files.count = 0;
    VEC_EACH (file, &out->files)
        recorded_file_decide(file, recorder.arena, task);
    return true;
}

size_t recording_count(const Recording *recording, RecordedState state) {
    size_t count = 0;
    VEC_EACH (file, &recording->files)
        count += file->state == state;
    return count;
}

const char *recording_objection(Arena *arena, const Recording *recording) {
    Buf text = {0};
    VEC_EACH (failure, &recording->failures) {
        buf_add_text(&text, "the reference fails:\n");
        text_indent(&text, bytes_of(*failure), "  ");
    }
    VEC_EACH (file, &recording->files)
        if (file->state == RECORDED_REFUSED)
            buf_format(&text, "%s cannot be recorded: %s\n", file->name, file->refusal);
    return text.size ? buf_finish(&text, arena) : NULL;
}
