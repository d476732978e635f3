#include "trial/examples.h"

#include "assess/requests.h"

bool expectation_is_made(const Expectation *expectation) {
    ExpectationOrigin origin =
        expectation->checker ? expectation->answer_origin : expectation->origin;
    return origin == EXPECT_GENERATED || origin == EXPECT_REFERENCE;
}

bool run_is_made(const Run *run) {
    VEC_EACH (expectation, &run->expectations)
        if (expectation_is_made(expectation))
            return true;
    return run->generator != NULL;
}

static void keep_input(Example *example, Arena *arena, const RunInput *input) {
    example->input = input->input ? arena_strdup(arena, input->input) : NULL;
    VEC_EACH (file, &input->files)
        *VEC_ADD(arena, &example->files) =
            (TaskFile){arena_strdup(arena, file->name), arena_strdup(arena, file->path)};
}

static bool need_recorded_count(Example *example, Request *request, const RunPlan *plan) {
    const Yardstick *yardstick;
    const Signs *signs;
    if (!plan->counted || !request->plan->reference || example->count)
        return true;
    if (!need_reference_count(&yardstick, request, plan) ||
        (request->plan->task->uses_mpi && !need_reference_signs(&signs, request, plan)))
        return false;
    SCOPED(json_dispose) json_t *json = yardstick_to_json(yardstick);
    Buf text = {0};
    json_write(&text, json, JSON_COMPACT);
    example->count = buf_finish(&text, &request->plan->runner->arena);
    return true;
}

static bool need_example(Request *request, size_t index, void *examples) {
    Arena *lasting = &request->plan->runner->arena;
    const RunPlan *plan = &request->plan->runs[index];
    Example *example = (Example *)examples + index;
    size_t count = plan->run->expectations.count;
    Launch launch;
    if (!need_recorded_count(example, request, plan))
        return false;
    if (!run_is_made(plan->run))
        return true;
    example->skipped = plan->skipped;
    if (plan->skipped)
        return true;
    if (!need_launch(&launch, request, plan))
        return false;
    Standard *answers = arena_alloc(request->arena, count * sizeof *answers);
    for (size_t i = 0; i < count; i++)
        if (!need_answer(&answers[i], request, &launch, &plan->run->expectations.items[i]))
            return false;
    example->answers = arena_alloc(lasting, count * sizeof *example->answers);
    for (size_t i = 0; i < count; i++) {
        Bytes answer = answers[i].expected;
        example->answers[i] = (Bytes){arena_copy(lasting, answer.data, answer.size), answer.size};
    }
    keep_input(example, lasting, launch.order.input);
    return true;
}

bool examples_make(const Example **out, Plan *plan, Error *error) {
    size_t count = plan->task->runs.count;
    Example *examples = arena_alloc(&plan->runner->arena, count * sizeof *examples);
    *out = examples;
    return requests_run(plan, count, need_example, examples, error);
}
