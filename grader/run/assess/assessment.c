#include "assess/assessment.h"

#include "assess/needs.h"
#include "judge/result.h"

struct RunState {
    Ruling ruling;    // its message is NULL until it is decided
    Ruling *attempts; // by repetition, likewise
    Signs signs;      // of the first
    bool was_long;    // too long for the emulator's checks
};

// The hand-in's build with one kit.
typedef struct Built {
    const Tools *tools;
    Executable program;
    json_t *facts;
    const char *warning; // the compiler's first about the student's own text, or NULL
    Ruling failure;      // its message is NULL if the build succeeded
} Built;

void assessment_settle(Assessment *assessment, const Ruling *ruling) {
    Ruling kept = ruling_copy(&assessment->arena, ruling);
    assessment->result = result_without_runs(&assessment->arena, assessment->plan->task, &kept);
    assessment->done = true;
}

bool splice_stored(Spliced *out, Arena *arena, const Task *task, const char *objects,
                   const Digest *snapshot, const char *within, Error *error) {
    Snapshot opened;
    return snapshot_open(&opened, arena, objects, snapshot, error) &&
           splice_hand_in(out, arena, task, &opened, within, error);
}

void assessment_splice(Assessment *assessment, const char *objects, const Digest *snapshot,
                       const char *within) {
    SCOPED(error_dispose) Error error = {0};
    if (splice_stored(&assessment->tree, &assessment->arena, assessment->plan->task, objects,
                      snapshot, within, &error))
        return;
    Ruling ruling = ruling_of(&assessment->arena, VERDICT_INTERNAL_ERROR, "%s", error_text(&error));
    assessment_settle(assessment, &ruling);
}

void assessment_dispose(Assessment *assessment) {
    VEC_EACH (built, &assessment->builds)
        json_decref((*built)->facts);

    json_decref(assessment->trail);
    arena_dispose(&assessment->arena);
    *assessment = (Assessment){0};
}

static bool need_own_build(const Built **out, Request *request, Assessment *assessment,
                           const Tools *tools) {
    VEC_EACH (known, &assessment->builds) {
        *out = *known;
        if ((*known)->tools == tools)
            return true;
    }
    SCOPED(job_output_dispose) JobOutput build = {0};
    Ruling failure;
    if (!need_build(&build, request, tools, &assessment->tree, assessment->scope) ||
        (!build_succeeded(&build) && !need_blame(&failure, request, tools, &assessment->tree,
                                                 &build.evidence, assessment->is_reference)))
        return false;
    Arena *arena = &assessment->arena;
    Built *built = arena_alloc(arena, sizeof *built);
    *built = (Built){.tools = tools, .facts = json_incref(build.evidence.facts)};
    built->warning = judge_warning_in(arena, &build.evidence, &assessment->tree.student_names);
    if (build_succeeded(&build))
        built->program = executable_of(arena, assessment->plan, &assessment->tree, &build);
    else
        built->failure = ruling_copy(arena, &failure);
    *out = *VEC_ADD(arena, &assessment->builds) = built;
    return true;
}

// Evidence that ends with the call cannot be found again.
static void note_provenance(Ruling *ruling, const Assessment *assessment, const JobOutput *run) {
    if (assessment->scope == SCOPE_COURSE)
        ruling->provenance.run = run->key;
}

static bool need_attempt(struct RunState *state, Request *request, Assessment *assessment,
                         Launch launch, const Built *built, int timing_seed) {
    // Its own arena, so that no more than one run's output is held at a time.
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(job_output_dispose) JobOutput run = {0};
    Request own = {request->plan, request->scheduler, &arena, NULL};
    launch.order.timing_seed = timing_seed;
    Ruling ruling;
    if (!need_observation(&run, &own, &launch, &assessment->tree, assessment->scope) ||
        !need_ruling(&ruling, &own, &launch, &run.evidence, built->facts, assessment->scope))
        return own.fault && request_fail(request, "%s", own.fault);
    if (assessment->shows_output)
        ruling.transcript = judge_transcript(&arena, &run.evidence);
    note_provenance(&ruling, assessment, &run);
    state->attempts[timing_seed] = ruling_copy(&assessment->arena, &ruling);
    state->was_long |= launch.unchecked;
    if (!timing_seed)
        state->signs =
            signs_read(&assessment->arena, request->plan->task, launch.plan->run, &run.evidence);
    return true;
}

static bool need_correctness(Ruling *out, Request *request, Assessment *assessment,
                             struct RunState *state, const Launch *launch, const Built *built) {
    size_t count = (size_t)launch->plan->run->repeat;
    bool ready = true;
    if (!state->attempts)
        state->attempts = arena_alloc(&assessment->arena, count * sizeof *state->attempts);
    for (size_t i = 0; i < count; i++)
        if (!state->attempts[i].message)
            ready = need_attempt(state, request, assessment, *launch, built, (int)i) && ready;
    if (ready)
        *out = judge_repeats(request->arena, state->attempts, count);
    return ready;
}

static bool need_marks(Ruling *out, Request *request, const Assessment *assessment,
                       const Launch *launch, const Built *built) {
    if (launch->plan->untimed) {
        *out = ruling_of(request->arena, VERDICT_SKIPPED, "the output was right, but %s",
                         launch->plan->untimed);
        out->skipped_by_plan = true;
        return true;
    }
    SCOPED(job_output_dispose) JobOutput timed = {0};
    if (!need_speed(out, &timed, request, launch, built->facts, assessment->scope))
        return false;
    if (!assessment->is_reference && !need_timed_control(request, launch, out))
        return false;
    note_provenance(out, assessment, &timed);
    if (assessment->shows_output)
        out->transcript = judge_transcript(request->arena, &timed.evidence);
    return true;
}

static bool need_performance(Ruling *out, Request *request, const Assessment *assessment,
                             const Launch *launch, const Built *built) {
    const RunPlan *plan = launch->plan;
    const struct RunState *state = &assessment->runs[plan - assessment->plan->runs];
    Passed passed = {plan,          &assessment->tree, assessment->scope, assessment->is_reference,
                     &state->signs, state->was_long};
    const char *limit = NULL;
    // The warnings so far belong to the attempt, which is asked for again.
    *out = ruling_copy(request->arena, out);
    if (!need_parallelism(out, &limit, request, &passed) ||
        !need_profile(&out->gpu_profile, request, launch, &passed))
        return false;
    RunCount count = out->count;
    if (run_is_timed(plan->run) && out->verdict == VERDICT_PASSED &&
        !need_marks(out, request, assessment, launch, built))
        return false;
    out->count = count;
    if (limit && out->verdict == VERDICT_TOO_SLOW)
        out->message = arena_format(request->arena, "%s\n%s", out->message, limit);
    return true;
}

static bool need_run(Ruling *out, Request *request, Assessment *assessment, size_t index) {
    const RunPlan *plan = &assessment->plan->runs[index];
    const Built *built;
    Launch launch;
    if (!need_own_build(&built, request, assessment, plan->tools))
        return false;
    *out = built->failure;
    if (out->message)
        return true;
    if (!need_launch(&launch, request, plan))
        return false;
    launch.order.program = &built->program;
    if (!need_correctness(out, request, assessment, &assessment->runs[index], &launch, built) ||
        !need_proof(out, request, &launch, &assessment->tree, assessment->scope) ||
        (!assessment->is_reference && !need_control(request, &launch, out)))
        return false;
    if (out->verdict == VERDICT_RUNTIME_ERROR && built->warning)
        out->message = arena_format(request->arena, "%s\nthe compiler had warned: %s", out->message,
                                    built->warning);
    if (!need_audits(out, request, plan, &assessment->tree, assessment->scope,
                     assessment->is_reference))
        return false;
    return out->share <= 0 || need_performance(out, request, assessment, &launch, built);
}

static const char *why_skipped(const Assessment *assessment, size_t index) {
    return assessment->selected && !assessment->selected[index]
               ? "left out of this self-test"
               : assessment->plan->runs[index].skipped;
}

static Ruling skipped_by_plan(Arena *arena, const Assessment *assessment, size_t index) {
    bool is_fault = assessment->plan->runs[index].out_of_order;
    Ruling ruling = ruling_of(arena, is_fault ? VERDICT_INTERNAL_ERROR : VERDICT_SKIPPED, "%s",
                              why_skipped(assessment, index));
    ruling.skipped_by_plan = !is_fault;
    return ruling;
}

static Ruling labelled(Ruling ruling, const RunPlan *plan) {
    ruling.emulated = plan->emulated;
    ruling.shared_gpu = plan->shared_gpu;
    return ruling;
}

static bool advance_run(Assessment *assessment, Scheduler *scheduler, size_t index) {
    SCOPED(arena_dispose) Arena arena = {0};
    Request request = {assessment->plan, scheduler, &arena, NULL};
    Ruling ruling;
    if (why_skipped(assessment, index))
        ruling = skipped_by_plan(&arena, assessment, index);
    else if (!need_run(&ruling, &request, assessment, index) && !request.fault)
        return false;
    if (request.fault)
        ruling = ruling_of(&arena, VERDICT_INTERNAL_ERROR, "%s", request.fault);
    assessment->runs[index].ruling =
        labelled(ruling_copy(&assessment->arena, &ruling), &assessment->plan->runs[index]);
    return true;
}

// The first build stands for the hand-in: if it fails, that is the result. True if it succeeded.
static bool advance_first_build(Assessment *assessment, Scheduler *scheduler,
                                const RunPlan *first) {
    SCOPED(arena_dispose) Arena arena = {0};
    Request request = {assessment->plan, scheduler, &arena, NULL}, meanwhile = request;
    const Built *built = NULL;
    Ruling failure;
    Launch launch;
    if (need_own_build(&built, &request, assessment, first->tools)) {
        if (!built->failure.message)
            return true;
        failure = labelled(built->failure, first);
    } else if (request.fault) {
        failure = ruling_of(&arena, VERDICT_INTERNAL_ERROR, "%s", request.fault);
    } else {
        need_launch(&launch, &meanwhile, first);
        return false;
    }
    assessment_settle(assessment, &failure);
    return false;
}

static void settle_unspliced(Assessment *assessment) {
    SpliceStatus status = assessment->tree.status;
    Ruling ruling = ruling_of(&assessment->arena,
                              status == SPLICE_COMPILE_ERROR    ? VERDICT_COMPILE_ERROR
                              : status == SPLICE_RULE_VIOLATION ? VERDICT_RULE_VIOLATION
                                                                : VERDICT_MISSING,
                              "%s", assessment->tree.message);
    Request request = {.plan = assessment->plan, .arena = &assessment->arena};
    if (ruling.verdict != VERDICT_MISSING && !assessment->is_reference &&
        !need_control_of_text(&request))
        ruling = ruling_of(&assessment->arena, VERDICT_INTERNAL_ERROR, "%s", request.fault);
    assessment_settle(assessment, &ruling);
    assessment->result.ambiguous = status == SPLICE_AMBIGUOUS;
}

const Ruling *assessment_ruling(const Assessment *assessment, size_t run) {
    return assessment->runs && assessment->runs[run].ruling.message ? &assessment->runs[run].ruling
                                                                    : NULL;
}

static struct RunState *state_of(Assessment *assessment, size_t run) {
    if (!assessment->runs)
        assessment->runs = arena_alloc(&assessment->arena, assessment->plan->task->runs.count *
                                                               sizeof *assessment->runs);
    return &assessment->runs[run];
}

void assessment_decide(Assessment *assessment, size_t run, const Ruling *ruling) {
    state_of(assessment, run)->ruling = ruling_copy(&assessment->arena, ruling);
}

void assessment_conclude(Assessment *assessment) {
    size_t count = assessment->plan->task->runs.count;
    Ruling *rulings = arena_alloc(&assessment->arena, count * sizeof *rulings);
    for (size_t i = 0; i < count; i++) {
        const Ruling *ruling = assessment_ruling(assessment, i);
        rulings[i] = ruling ? *ruling : skipped_by_plan(&assessment->arena, assessment, i);
    }
    assessment->result = result_of_runs(&assessment->arena, assessment->plan->task, rulings);
    assessment->done = true;
}

// Whatever keeps a run out of the row is met again when the run is asked for.
static void start_runs_in_a_row(Assessment *assessment, Scheduler *scheduler) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Built *built = assessment->builds.items[0];
    VEC(Job) jobs = {0};
    for (size_t i = 0; i < assessment->plan->task->runs.count; i++) {
        const RunPlan *plan = &assessment->plan->runs[i];
        Request request = {assessment->plan, scheduler, &arena, NULL};
        Launch *launch = arena_alloc(&arena, sizeof *launch);
        if (why_skipped(assessment, i) || plan->tools != built->tools || plan->real_gpus ||
            !need_launch(launch, &request, plan))
            continue;
        launch->order.program = &built->program;
        *VEC_ADD(&arena, &jobs) = run_job(&launch->order);
    }
    scheduler_start_row(scheduler, jobs.items, jobs.count, assessment->scope);
}

static void advance_runs(Assessment *assessment, Scheduler *scheduler) {
    size_t count = assessment->plan->task->runs.count, first = 0;
    while (first < count && why_skipped(assessment, first))
        first++;
    if (first < count &&
        !advance_first_build(assessment, scheduler, &assessment->plan->runs[first]))
        return;
    if (first < count && !assessment->runs && scheduler->is_crowded)
        start_runs_in_a_row(assessment, scheduler);
    bool done = true;
    for (size_t i = 0; i < count; i++)
        if (!state_of(assessment, i)->ruling.message)
            done = advance_run(assessment, scheduler, i) && done;
    if (done)
        assessment_conclude(assessment);
}

void assessment_advance(Assessment *assessment, Scheduler *scheduler) {
    scheduler->trail = assessment->trail;
    if (!assessment->done && assessment->tree.status != SPLICE_READY)
        settle_unspliced(assessment);
    if (!assessment->done)
        advance_runs(assessment, scheduler);
    assessment->result.remark = assessment->tree.remark;
}

Result assessment_so_far(Arena *arena, const Assessment *assessment, bool visible_only) {
    const Task *whole = assessment->plan->task;
    const Result *final = &assessment->result;
    bool never_ran = assessment->done && !final->ran;
    Task part = {.name = whole->name};
    VEC(Ruling) rulings = {0};
    for (size_t i = 0; i < whole->runs.count; i++) {
        const Run *run = &whole->runs.items[i];
        if (never_ran ? visible_only && run->hidden
                      : !assessment->runs || !assessment->runs[i].ruling.message ||
                            (assessment->selected && !assessment->selected[i]))
            continue;
        *VEC_ADD(arena, &part.runs) = *run;
        part.max_score += run->extra ? 0 : run->points;
        if (!never_ran)
            *VEC_ADD(arena, &rulings) = assessment->runs[i].ruling;
    }
    Ruling ruling = {
        .verdict = final->verdict, .message = final->message, .emulated = final->emulated};
    Result result = never_ran ? result_without_runs(arena, &part, &ruling)
                              : result_of_runs(arena, &part, rulings.items);
    result.ambiguous = final->ambiguous;
    result.remark = assessment->tree.remark;
    return result;
}
