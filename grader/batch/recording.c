#include "batch/recording.h"

#include "base/path.h"
#include "base/text.h"
#include "batch/needs.h"

// The second pass has another timing seed, which shifts the order of messages.
enum { PASSES = 2, NOT_RECORDED = -1 };

typedef struct {
    const RunPlan *plan;
    RunPlan rest; // the same, without the expectations that can be recorded
    int *files;   // by expectation: its place in the recording, or NOT_RECORDED
    int passes_done;
    bool ended;
} Performance;

typedef struct {
    Recording *recording;
    Plan *plan;
    Arena *arena;
    VEC(Performance) performances;
} Session;

static bool is_recordable(const Expectation *expectation) {
    return expectation->origin == EXPECT_GIVEN &&
           (expectation->kind == MATCH_TABLE || expectation->kind == MATCH_TEXT);
}

static int place_of(Session *session, const Expectation *expectation, bool add) {
    const Task *task = session->plan->task;
    Recording *recording = session->recording;
    if (!is_recordable(expectation))
        return NOT_RECORDED;
    const char *named = arena_format(session->arena, "%s/testcases/%s/%s", task->course->root,
                                     task->name, expectation->source);
    const char *real = path_resolve(session->arena, named), *path = real ? real : named;
    VEC_EACH (file, &recording->files)
        if (string_equal(file->path, path))
            return (int)(file - recording->files.items);
    if (!add)
        return NOT_RECORDED;
    *VEC_ADD(session->arena, &recording->files) =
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

static void note_run(Session *session, Strings *list, const RunPlan *plan, const char *text) {
    *VEC_ADD(session->arena, list) = arena_format(session->arena, "%s: %s", plan->run->label, text);
}

static void add_performance(Session *session, const RunPlan *plan) {
    const Run *run = plan->run;
    int *files = arena_alloc(session->arena, run->expectations.count * sizeof *files);
    bool wanted = false;
    for (size_t i = 0; i < run->expectations.count; i++) {
        files[i] = place_of(session, &run->expectations.items[i], false);
        wanted = wanted || files[i] != NOT_RECORDED;
    }
    if (wanted && plan->skipped)
        note_run(session, &session->recording->skipped, plan, plan->skipped);
    else if (wanted)
        *VEC_ADD(session->arena, &session->performances) = (Performance){
            .plan = plan, .rest = without_recordable(session->arena, plan), .files = files};
}

static void keep_takes(Ruling *ruling, Session *session, const Performance *performance,
                       const Evidence *observation) {
    const Run *run = performance->plan->run;
    for (size_t i = 0; i < run->expectations.count; i++) {
        const Expectation *expectation = &run->expectations.items[i];
        SCOPED(buf_dispose) Buf output = {0};
        if (performance->files[i] == NOT_RECORDED)
            continue;
        if (!judge_subject(&output, ruling, session->arena, expectation, observation))
            return;
        size_t size = output.size;
        *VEC_ADD(session->arena, &session->recording->files.items[performance->files[i]].takes) =
            (Take){performance->plan,
                   expectation,
                   performance->passes_done,
                   {buf_finish(&output, session->arena), size}};
    }
}

static bool need_pass(Ruling *out, Errand *errand, Session *session,
                      const Performance *performance) {
    const Spliced *tree = errand->plan->reference;
    const Kit *kit = performance->plan->kit;
    SCOPED(finding_dispose) Finding build = {0};
    SCOPED(finding_dispose) Finding run = {0};
    Launch launch;
    if (!need_build(&build, errand, kit, tree, SCOPE_COURSE))
        return false;
    if (!build_succeeded(&build))
        return need_blame(out, errand, kit, tree, &build.evidence, true);
    if (!need_launch(&launch, errand, performance->plan))
        return false;
    Executable program = executable_of(errand->arena, errand->plan, tree, &build);
    launch.plan = &performance->rest;
    launch.order.program = &program;
    launch.order.timing_seed = performance->passes_done;
    Job job = run_job(&launch.order);
    if (!need_job(&run, errand, &job, SCOPE_CALL) ||
        !need_ruling(out, errand, &launch, &run.evidence, build.evidence.facts, SCOPE_CALL))
        return false;
    if (out->verdict == VERDICT_PASSED)
        keep_takes(out, session, performance, &run.evidence);
    return true;
}

static bool advance(Session *session, Performance *performance, Scheduler *scheduler,
                    Error *error) {
    Recording *recording = session->recording;
    while (!performance->ended) {
        SCOPED(arena_dispose) Arena arena = {0};
        Errand errand = {.plan = session->plan, .scheduler = scheduler, .arena = &arena};
        Ruling ruling;
        if (!need_pass(&ruling, &errand, session, performance))
            return !errand.fault || fail(error, "%s", errand.fault);
        if (ruling.verdict == VERDICT_INTERNAL_ERROR)
            return fail(error, "%s: %s", performance->plan->run->label, ruling.message);
        if (ruling.verdict == VERDICT_SKIPPED)
            note_run(session, &recording->skipped, performance->plan, ruling.message);
        else if (ruling.verdict != VERDICT_PASSED)
            note_run(session, &recording->failures, performance->plan,
                     arena_format(&arena, "%s\n%s", verdict_words(ruling.verdict), ruling.message));
        performance->ended =
            ruling.verdict != VERDICT_PASSED || ++performance->passes_done == PASSES;
    }
    return true;
}

static bool perform_all(Session *session, Error *error) {
    Workshop *workshop = session->plan->workshop;
    SCOPED(scheduler_dispose) Scheduler scheduler;
    scheduler_init(&scheduler, workshop);
    for (;;) {
        bool done = true;
        VEC_EACH (performance, &session->performances) {
            scheduler.admits_alone = !scheduler.pool.busy;
            if (scheduler_has_room(&scheduler) && !advance(session, performance, &scheduler, error))
                return false;
            if (session->recording->failures.count)
                break;
            done = done && performance->ended;
        }
        if (scheduler.broken)
            return fail(error, "%s", error_text(&scheduler.error));
        if (done || session->recording->failures.count)
            return store_commit(&workshop->stores[SCOPE_COURSE], error);
        scheduler_wait(&scheduler, 1);
        if (workshop->interruption)
            return fail(error, "interrupted; nothing was written");
    }
}

bool recording_make(Recording *out, Plan *plan, const Strings *only, Error *error) {
    const Task *task = plan->task;
    Session session = {.recording = out, .plan = plan, .arena = &plan->workshop->arena};
    *out = (Recording){0};
    if (plan->reference->status != SPLICE_READY) {
        strings_add(session.arena, &out->failures, plan->reference->message);
        return true;
    }
    VEC_EACH (run, &task->runs)
        VEC_EACH (expectation, &run->expectations)
            place_of(&session, expectation, !only->count || strings_contain(only, run->test));
    for (size_t i = 0; i < task->runs.count; i++)
        add_performance(&session, &plan->runs[i]);
    if (!perform_all(&session, error))
        return false;
    if (out->failures.count)
        out->files.count = 0;
    VEC_EACH (file, &out->files)
        recorded_file_decide(file, session.arena, task);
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
