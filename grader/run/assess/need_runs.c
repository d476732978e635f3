#include "assess/needs.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "execute/run_shortcuts.h"
#include "judge/doubts.h"
#include "judge/unchecked.h"

#define EXPECTED_FOLDER "expected"
#define MAX_GENERATED_ANSWER (64 * MIB)

static void add_generated_file(Launch *launch, RunInput *input, Arena *arena, const char *name) {
    const char *path = path_join(arena, launch->generated, name);
    if (path_is_under(name, EXPECTED_FOLDER)) {
        // The right answer must never be too much output.
        plan_make_room(&launch->order.limits.output,
                       plan_size_of_files(&(TaskFiles){&(TaskFile){name, path}, 1, 1}));
    } else if (!string_equal(name, GENERATED_INPUT)) {
        *VEC_ADD(arena, &input->files) = (TaskFile){name, path};
    } else if (!input->input) {
        input->input = path;
    }
}

static bool need_generated_input(Launch *launch, Request *request) {
    Arena *arena = request->arena;
    const RunInput *fixed = &launch->plan->input;
    Helper generator;
    Artifact made;
    if (!need_helper(&generator, request, launch->plan->generator))
        return false;
    Job job = generate_job(&generator);
    if (!need_product(&made, request, &job, SCOPE_COURSE, "generated", generator.name))
        return false;
    SCOPED(error_dispose) Error error = {0};
    Strings names = {0};
    if (!fs_list_tree(&names, arena, made.folder, &error))
        return request_fail(request, "%s", error_text(&error));
    RunInput *input = arena_alloc(arena, sizeof *input);
    *input = (RunInput){.args = fixed->args, .input = fixed->input, .generated = made.folder};
    VEC_EACH (file, &fixed->files)
        *VEC_ADD(arena, &input->files) = *file;
    launch->generated = made.folder;
    launch->generated_digest = made.digest;
    VEC_EACH (name, &names)
        add_generated_file(launch, input, arena, *name);
    plan_make_room(&launch->order.limits.disk, plan_size_of_files(&input->files));
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, fixed->digest.hex);
    hasher_add_text(&hasher, made.digest.hex);
    input->digest = hasher_finish(&hasher);
    launch->order.input = input;
    return true;
}

// Where the short cuts keep even an empty program from running, runs are launched without them.
static bool need_working_launcher(Launch *launch, const Request *request) {
    const Toolchain *plain = launch->plan->tools->plain;
    if (!plain || launch->plan->run->nodes)
        return true;
    Request own = {request->plan, request->scheduler, request->arena, NULL};
    Job job = run_shortcuts_job(&launch->order);
    Artifact unused;
    if (need_product(&unused, &own, &job, SCOPE_MACHINE, "shortcuts", "a short cut"))
        return true;
    launch->order.toolchain = plain;
    return own.fault != NULL;
}

bool need_launch(Launch *out, Request *request, const RunPlan *plan) {
    Runner *runner = request->plan->runner;
    const Run *run = plan->run;
    Executable *empty = arena_alloc(request->arena, sizeof *empty);
    *out = (Launch){.plan = plan};
    out->order = (RunOrder){
        .toolchain = plan->tools->toolchain,
        .inside_programs = runner->inside_programs,
        .empty_program = empty,
        .input = &plan->input,
        .ranks = run->ranks,
        .threads = run->threads,
        .nodes = run->nodes,
        .cluster = &runner->course->slurm,
        .gpus = run->gpus,
        .real_gpus = plan->real_gpus,
        .gpu_name = plan->real_gpus ? machine_gpus(&runner->machine)->items[0].name : NULL,
        .limits = plan->limits,
        .synchronous_sends = run->synchronous_sends,
        .may_fail = run->exit != 0,
        .locates_calls =
            judge_needs_calls(run) || (plan->counted && request->plan->task->uses_mpi &&
                                       request->plan->main_place == MAIN_IN_HEAD),
        .wanted_files = plan->wanted_files};
    // All are asked for, so that they are made side by side.
    bool ready = need_parts(&out->order.parts, request, plan->tools, false);
    ready = need_empty_program(empty, request, plan->tools) && ready;
    ready = ready && need_working_launcher(out, request);
    return (!plan->generator || need_generated_input(out, request)) && ready;
}

static bool need_run_job(JobOutput *out, Request *request, const Launch *launch, Scope scope) {
    Job job = run_job(&launch->order);
    if (launch->afresh)
        job.key = digest_of(bytes_of(job.key.hex));
    return need_job(out, request, &job, scope);
}

bool need_observation(JobOutput *out, Request *request, Launch *launch, const Spliced *tree,
                      Scope scope) {
    SCOPED(job_output_dispose) JobOutput build = {0};
    if (!need_run_job(out, request, launch, scope))
        return false;
    if (!launch->plan->unchecked || !judge_wants_unchecked(&out->evidence))
        return true;
    if (!need_build(&build, request, launch->plan->unchecked, tree, scope))
        return false;
    if (!build_succeeded(&build))
        return true;
    Executable *program = arena_alloc(request->arena, sizeof *program);
    *program = executable_of(request->arena, request->plan, tree, &build);
    launch->order.program = program;
    launch->unchecked = true;
    SCOPED(job_output_dispose) JobOutput checked = *out;
    *out = (JobOutput){0};
    if (!need_run_job(out, request, launch, scope))
        return false;
    judge_keep_remarks(&out->evidence, &checked.evidence);
    return true;
}

static ObservedRun observed_run_of(const Request *request, const Launch *launch,
                                   const Evidence *observation) {
    return (ObservedRun){.task = request->plan->task,
                         .run = launch->plan->run,
                         .observation = observation,
                         .emulated = launch->plan->emulated};
}

bool need_reference_run(JobOutput *out, Request *request, const Launch *launch,
                        const Executable *reference) {
    Launch own = *launch;
    own.order.program = reference;
    own.order.timing_seed = own.order.chance = 0;
    own.afresh = false;
    return need_observation(out, request, &own, request->plan->reference, SCOPE_COURSE);
}

static bool need_reference_output(Buf *out, Digest *key, Request *request, const Launch *launch,
                                  const Expectation *expectation) {
    Executable reference;
    SCOPED(job_output_dispose) JobOutput run = {0};
    if (!need_reference(&reference, request, launch->plan->tools) ||
        !need_reference_run(&run, request, launch, &reference))
        return false;
    *key = run.key;
    ObservedRun observed = observed_run_of(request, launch, &run.evidence);
    Ruling ruling = judge_ending(request->arena, &observed);
    if (ruling.verdict == VERDICT_PASSED &&
        judge_subject(out, &ruling, request->arena, expectation, &run.evidence))
        return true;
    return request_fail(request, REFERENCE_FAILS, verdict_words(ruling.verdict));
}

bool need_answer(Standard *out, Request *request, const Launch *launch,
                 const Expectation *expectation) {
    ExpectationOrigin origin =
        expectation->checker ? expectation->answer_origin : expectation->origin;
    SCOPED(buf_dispose) Buf answer = {0};
    SCOPED(error_dispose) Error error = {0};
    out->expected = expectation->expected;
    if (origin != EXPECT_GENERATED && origin != EXPECT_REFERENCE)
        return true;
    out->origin = launch->generated_digest;
    if (origin == EXPECT_REFERENCE &&
        !need_reference_output(&answer, &out->origin, request, launch, expectation))
        return false;
    if (origin == EXPECT_GENERATED &&
        !runner_check_unchanged(request->plan->runner, launch->generated, &error))
        return request_fail(request, "%s", error_text(&error));
    if (origin == EXPECT_GENERATED &&
        !fs_read(&answer,
                 arena_format(request->arena, "%s/" EXPECTED_FOLDER "/%s", launch->generated,
                              expectation->source),
                 MAX_GENERATED_ANSWER, &error))
        return request_fail(request,
                            "the generator %s did not write " EXPECTED_FOLDER "/%s (of at most %s)",
                            launch->plan->generator->helper.name, expectation->source,
                            format_size(request->arena, MAX_GENERATED_ANSWER));
    out->expected.size = answer.size;
    out->expected.data = buf_finish(&answer, request->arena);
    return true;
}

static bool need_check(JobOutput *out, Request *request, const Launch *launch, size_t index,
                       Bytes answer, const Evidence *observation, Scope scope) {
    SCOPED(buf_dispose) Buf output = {0};
    Ruling absent;
    if (!judge_subject(&output, &absent, request->arena,
                       &launch->plan->run->expectations.items[index], observation))
        return true;
    CheckOrder order = {
        .input = launch->order.input, .answer = answer, .output = buf_bytes(&output)};
    if (!need_helper(&order.checker, request, launch->plan->checkers[index]))
        return false;
    Job job = check_job(&order);
    return need_job(out, request, &job, scope);
}

static bool need_one_ruling(Ruling *out, Request *request, const Launch *launch,
                            const Evidence *observation, const json_t *build_facts, Scope scope) {
    const Run *run = launch->plan->run;
    size_t count = run->expectations.count;
    Standard *standards = arena_alloc(request->arena, count * sizeof *standards);
    JobOutput *checks = arena_alloc(request->arena, count * sizeof *checks);
    bool ready = true;
    for (size_t i = 0; i < count; i++) {
        // One expectation that cannot be judged does not stop the others.
        Request own = {request->plan, request->scheduler, request->arena, NULL};
        const Expectation *expectation = &run->expectations.items[i];
        bool there = need_answer(&standards[i], &own, launch, expectation);
        standards[i].voids_the_run = own.fault != NULL;
        if (there && expectation->checker)
            there =
                need_check(&checks[i], &own, launch, i, standards[i].expected, observation, scope);
        standards[i].checker = expectation->checker ? &checks[i].evidence : NULL;
        standards[i].fault = own.fault;
        ready = ready && (there || own.fault);
    }
    ObservedRun observed = observed_run_of(request, launch, observation);
    observed.build_facts = build_facts;
    observed.standards = standards;
    for (size_t i = 0; ready && i < count; i++)
        if (!standards[i].checker && !standards[i].fault)
            need_comparison(&standards[i], request, &run->expectations.items[i], observation,
                            scope);
    if (ready)
        *out = judge_run(request->arena, &observed);
    for (size_t i = 0; i < count; i++)
        job_output_dispose(&checks[i]);
    return ready;
}

static bool need_chance(Ruling *out, Request *request, Launch launch, Chance chance,
                        const json_t *build_facts, Scope scope) {
    SCOPED(job_output_dispose) JobOutput run = {0};
    launch.order.chance = (int)chance;
    Job job = run_job(&launch.order);
    return need_job(&run, request, &job, scope) &&
           need_one_ruling(out, request, &launch, &run.evidence, build_facts, scope);
}

bool need_ruling(Ruling *out, Request *request, const Launch *launch, const Evidence *observation,
                 const json_t *build_facts, Scope scope) {
    if (!launch->plan->emulated)
        return need_one_ruling(out, request, launch, observation, build_facts, scope);
    Ruling rulings[CHANCE_COUNT] = {0};
    if (!need_one_ruling(&rulings[CHANCE_USUAL], request, launch, observation, build_facts, scope))
        return false;
    bool ready = true;
    for (Chance chance = CHANCE_ZEROS; chance < CHANCE_COUNT; chance++)
        if (judge_wants_chance(observation, &rulings[CHANCE_USUAL], chance))
            ready = need_chance(&rulings[chance], request, *launch, chance, build_facts, scope) &&
                    ready;
    ObservedRun observed = observed_run_of(request, launch, observation);
    if (!ready)
        return false;
    *out = judge_doubts(request->arena, &observed, rulings);
    if (launch->unchecked)
        judge_note_unchecked(out, request->arena);
    return true;
}
