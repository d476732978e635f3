// The reference as the control: what it fails too is the task's fault, and costs no student a
// point.
#include "assess/needs.h"

#include <string.h>

bool need_control_of_text(Request *request) {
    const Spliced *reference = request->plan->reference;
    return !reference || reference->status == SPLICE_READY ||
           request_fail(request, "the task's reference cannot be used; run `pargrade verify`");
}

static bool calls_for_control(const Request *request, const Ruling *ruling) {
    return request->plan->reference && verdict_is_final(ruling->verdict) &&
           ruling->verdict != VERDICT_PASSED;
}

// Only staff read the message of an internal error. Its later lines could quote the solution.
static bool check_passed(Request *request, const Ruling *control) {
    if (control->verdict == VERDICT_INTERNAL_ERROR)
        return request_fail(request, "%s", control->message);
    return control->verdict == VERDICT_PASSED ||
           request_fail(request, REFERENCE_FAILS "\nthe reference: %.*s",
                        verdict_words(control->verdict), (int)strcspn(control->message, "\n"),
                        control->message);
}

static bool is_held_against_reference(const Run *run) {
    VEC_EACH (expectation, &run->expectations)
        if (expectation->origin == EXPECT_REFERENCE)
            return true;
    return false;
}

static bool need_control_attempt(Ruling *out, Request *request, Launch launch,
                                 const json_t *build_facts, int timing_seed) {
    SCOPED(job_output_dispose) JobOutput run = {0};
    launch.order.timing_seed = timing_seed;
    // One run always agrees with itself, even if it prints the time of day.
    launch.afresh = !timing_seed && is_held_against_reference(launch.plan->run);
    return need_observation(&run, request, &launch, request->plan->reference, SCOPE_COURSE) &&
           need_ruling(out, request, &launch, &run.evidence, build_facts, SCOPE_COURSE);
}

static bool need_control_launch(Launch *out, JobOutput *build, Request *request,
                                const Launch *launch) {
    Executable *reference = arena_alloc(request->arena, sizeof *reference);
    *out = *launch;
    out->order.program = reference;
    return need_reference(reference, request, launch->plan->tools) &&
           need_build(build, request, launch->plan->tools, request->plan->reference, SCOPE_COURSE);
}

bool need_control(Request *request, const Launch *launch, const Ruling *ruling) {
    SCOPED(job_output_dispose) JobOutput build = {0};
    Launch control;
    if (!calls_for_control(request, ruling))
        return true;
    if (!need_control_launch(&control, &build, request, launch))
        return false;
    size_t count = (size_t)launch->plan->run->repeat;
    Ruling *attempts = arena_alloc(request->arena, count * sizeof *attempts);
    bool ready = true;
    for (size_t i = 0; i < count; i++)
        ready =
            need_control_attempt(&attempts[i], request, control, build.evidence.facts, (int)i) &&
            ready;
    if (!ready)
        return false;
    Ruling all = judge_repeats(request->arena, attempts, count);
    return need_proof(&all, request, &control, request->plan->reference, SCOPE_COURSE) &&
           check_passed(request, &all);
}

bool need_timed_control(Request *request, const Launch *launch, const Ruling *ruling) {
    SCOPED(job_output_dispose) JobOutput build = {0};
    SCOPED(job_output_dispose) JobOutput timed = {0};
    // Then it was timed beside the hand-in, and the ruling has taken that into account.
    bool was_timed = speed_needs_reference(launch->plan->run->speed->by);
    Launch control;
    Ruling marks;
    if (!calls_for_control(request, ruling) || (was_timed && ruling->verdict == VERDICT_TOO_SLOW))
        return true;
    return need_control_launch(&control, &build, request, launch) &&
           need_speed(&marks, &timed, request, &control, build.evidence.facts, SCOPE_COURSE) &&
           ((was_timed && marks.verdict == VERDICT_TOO_SLOW) || check_passed(request, &marks));
}
