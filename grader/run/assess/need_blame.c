#include "assess/needs.h"

// A starter that declares a verdict from its runs is meant to build.
static bool starter_should_build(const Variant *starter) {
    return starter->verdict && !string_equal(starter->verdict, "compile_error") &&
           !string_equal(starter->verdict, "rule_violation");
}

// Without a reference, the starter or the bare scaffold has to show that the task can be built.
static bool need_sound_scaffold(Request *request, const Tools *tools, const Evidence *build) {
    const Plan *plan = request->plan;
    Arena *arena = request->arena;
    SCOPED(job_output_dispose) JobOutput control = {0};
    Executable empty;
    if (!need_empty_program(&empty, request, tools))
        return false;
    bool has_starter = plan->starter && plan->starter->status == SPLICE_READY;
    bool should_build = has_starter && starter_should_build(plan->task->starter);
    const Spliced *tree = has_starter ? plan->starter : &plan->no_answer;
    if (plan->task->build.student_files && !should_build)
        return true;
    if (!need_build(&control, request, tools, tree, SCOPE_COURSE))
        return false;
    if (build_succeeded(&control))
        return true;
    const char *limit = json_get_text(control.evidence.facts, "limit");
    if (limit)
        return request_fail(request,
                            "even without an answer the task's build runs into its limit (%s); "
                            "see build_timeout and build_memory in task.yaml",
                            limit);
    const char *advice = advice_on(arena, tools, &control.evidence);
    if (should_build)
        return request_fail(request, "the task's own starter does not build here\n%s%s",
                            judge_first_error(arena, &control.evidence), advice);
    const char *line =
        judge_scaffold_error(arena, plan->task, &tree->units, build, &control.evidence);
    return !line ||
           request_fail(request,
                        "the task's scaffold does not build here, whatever the answer\n%s%s", line,
                        advice);
}

bool need_blame(Ruling *out, Request *request, const Tools *tools, const Spliced *tree,
                const Evidence *build, bool is_reference) {
    Arena *arena = request->arena;
    SCOPED(buf_dispose) Buf rule = {0};
    Executable unused;
    if (splice_rule_in_log(&rule, evidence_get(build, "log"))) {
        *out = ruling_of(arena, VERDICT_RULE_VIOLATION, "%s", buf_text(&rule));
        return is_reference || !request->plan->reference || need_reference(&unused, request, tools);
    }
    *out =
        judge_failed_build(arena, build, tree->hint, toolchain_has(tools->toolchain, "emulated"));
    if (out->verdict != VERDICT_COMPILE_ERROR)
        return true;
    const char *missing = judge_missing_definitions(arena, build, &tree->scaffold_names);
    if (missing && !tree->hint && !is_reference)
        out->message = missing;
    const char *advice = advice_on(arena, tools, build);
    if (advice[0])
        out->message = arena_format(arena, "%s\n%s", advice + 1, out->message);
    if (is_reference)
        return need_empty_program(&unused, request, tools);
    return request->plan->reference ? need_reference(&unused, request, tools)
                                    : need_sound_scaffold(request, tools, build);
}
