// What follows a run that earns points: is the work shared, how well, and why not better?
//
// A count takes a build and a run more, so a hand-in is counted only where that can tell something.
#include "assess/needs.h"

// So many more collectives than the reference's are worth advice, however little the work.
static const double TALKATIVE = 1.5;

static bool is_parallel(const Run *run) {
    return run->gpus || run->ranks * run->threads > 1;
}

static bool may_have_missed_foot(const Plan *plan, const Signs *signs) {
    return plan->main_place == MAIN_IN_FOOT
               ? !signs->entered_main
               : plan->main_place == MAIN_IN_HEAD && !signs->foot_called;
}

static void convict(Ruling *ruling, Arena *arena, const char *why) {
    Ruling broken = ruling_of(arena, VERDICT_RULE_VIOLATION, "%s", why);
    ruling->message = arena_format(arena, "%s\nthe output was %sright", broken.message,
                                   ruling->share < 1 ? "partly " : "");
    ruling->verdict = broken.verdict;
    ruling->share = 0;
}

static bool need_call_check(Ruling *ruling, Request *request, const Passed *passed) {
    const Signs *reference;
    if (!passed->signs->idle.count || passed->plan->run->ranks == 1 ||
        !has_yardstick(request->plan, passed->plan))
        return true;
    if (!need_reference_signs(&reference, request, passed->plan))
        return false;
    const char *idle = disguise_in_calls(request->arena, passed->signs, reference);
    if (idle)
        convict(ruling, request->arena, idle);
    return true;
}

static bool need_worth_advice(bool *out, Request *request, const Passed *passed) {
    const RunPlan *plan = passed->plan;
    const Signs *reference;
    *out = !passed->was_long && is_parallel(plan->run) && (plan->is_widest || plan->run->speed);
    if (!*out || plan->run->gpus || plan->run->speed || !has_yardstick(request->plan, plan))
        return true;
    *out = false;
    if (passed->signs->messages + passed->signs->collectives <= 0)
        return true;
    if (!need_reference_signs(&reference, request, plan))
        return false;
    *out = passed->signs->messages > reference->messages ||
           passed->signs->collectives > TALKATIVE * reference->collectives;
    return true;
}

static bool need_work_check(Ruling *ruling, Request *request, const Passed *passed,
                            const Count *count, const Count *reference) {
    const Run *run = passed->plan->run;
    double alone = 0;
    if (may_have_missed_foot(request->plan, passed->signs) && reference->reached_foot &&
        !count->reached_foot) {
        convict(ruling, request->arena,
                "the program ended before it came to the scaffold's foot; your code has to return "
                "to the scaffold, which does the rest");
        return true;
    }
    if (!passed->plan->unit && disguise_can_show(run, reference) &&
        disguise_needs_work_alone(run, count, reference) &&
        !need_serial_work(&alone, request, passed->plan, passed->tree, passed->scope))
        return false;
    const char *why = disguise_in_work(request->arena, run, count, reference, alone);
    if (why)
        convict(ruling, request->arena, why);
    return true;
}

// Without a reference, the program is held against itself.
static bool need_counted_marks(Ruling *ruling, Request *request, const Passed *passed,
                               const Count *count, const Yardstick *yardstick) {
    const Run *run = passed->plan->run;
    double alone = 0;
    if (!yardstick && !need_serial_work(&alone, request, passed->plan, passed->tree, passed->scope))
        return false;
    ruling->count.serial_work =
        yardstick ? yardstick->serial_work : serial_work_of(run, count, alone);
    Ruling marks = judge_counted_speed(request->arena, run, &ruling->count);
    if (marks.share < 1 && yardstick && !passed->is_reference) {
        RunCount own = {.work = yardstick->count.work,
                        .chain = yardstick->count.chain,
                        .serial_work = yardstick->serial_work};
        Ruling control = judge_counted_speed(request->arena, run, &own);
        if (control.share < 1)
            return request_fail(request, REFERENCE_FAILS "\nthe reference: %s",
                                verdict_words(control.verdict), control.message);
    }
    ruling->verdict = marks.verdict;
    ruling->share = marks.share;
    ruling->message = marks.message;
    return true;
}

static void say_uncounted(Ruling *ruling, Arena *arena, const Run *run, const char *problem) {
    if (run_has_counted_marks(run))
        *ruling = ruling_of(arena, VERDICT_SKIPPED,
                            "the output was right, but its work could not be counted: %s", problem);
    else
        *VEC_ADD(arena, &ruling->warnings) = arena_format(
            arena, "the work of this run could not be counted, which costs nothing: %s", problem);
}

static bool need_yardstick(const Yardstick **out, Request *request, const Passed *passed) {
    const Run *run = passed->plan->run;
    *out = NULL;
    if (!has_yardstick(request->plan, passed->plan) ||
        !(is_parallel(run) || run_has_counted_marks(run) ||
          may_have_missed_foot(request->plan, passed->signs)))
        return true;
    return need_reference_count(out, request, passed->plan) &&
           (!run_has_counted_marks(run) || !(*out)->count.problem ||
            request_fail(request,
                         "the work of the task's reference cannot be counted (%s); run "
                         "`pargrade verify`",
                         (*out)->count.problem));
}

bool need_parallelism(Ruling *ruling, const char **limit, Request *request, const Passed *passed) {
    const Run *run = passed->plan->run;
    Arena *arena = request->arena;
    const Yardstick *yardstick;
    if (!need_call_check(ruling, request, passed))
        return false;
    if (ruling->share > 0 && !passed->plan->counted && run_has_counted_marks(run))
        say_uncounted(ruling, arena, run, "only C, C++ and CUDA on the CPU can be counted");
    if (ruling->share <= 0 || !passed->plan->counted)
        return true;
    if (!need_yardstick(&yardstick, request, passed))
        return false;
    const Count *reference = yardstick ? &yardstick->count : NULL;
    if (reference && reference->problem) {
        // An input for timing a card is not meant for the emulator.
        if (passed->is_reference && !(run->gpus && run->speed))
            say_uncounted(ruling, arena, run, reference->problem);
        return true;
    }
    bool decides = run_has_counted_marks(run) ||
                   (reference && (disguise_can_show(run, reference) ||
                                  may_have_missed_foot(request->plan, passed->signs)));
    bool advises = false;
    Count count;
    if (!decides && !need_worth_advice(&advises, request, passed))
        return false;
    if (!decides && !advises)
        return true;
    if (!need_count(&count, &ruling->count.evidence, request, passed->plan, passed->tree,
                    passed->scope))
        return false;
    if (count.problem) {
        if (decides)
            say_uncounted(ruling, arena, run, count.problem);
        return true;
    }
    ruling->count.work = count.work;
    ruling->count.chain = count.chain > 0 ? count.chain : 1;
    ruling->count.reference_work = reference ? reference->work : 0;
    ruling->count.reference_chain = reference ? reference->chain : 0;
    ruling->count.advice = count_own_advice(arena, run, &count, reference);
    if ((reference && !need_work_check(ruling, request, passed, &count, reference)) ||
        (ruling->share > 0 && run_has_counted_marks(run) &&
         !need_counted_marks(ruling, request, passed, &count, yardstick)))
        return false;
    double needed = ruling->count.serial_work * run_shares(run);
    *limit = count_describe_limit(arena, run, &count,
                                  needed > 0 || !reference ? needed : reference->work);
    return true;
}
