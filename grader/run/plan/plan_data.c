#include "plan/plan_runs.h"

#include "toolchain/variables.h"

#include <stdlib.h>
#include <sys/stat.h>

void plan_make_room(size_t *limit, size_t needed) {
    while (*limit < 2 * needed)
        *limit *= 2;
}

size_t plan_size_of_files(const TaskFiles *files) {
    size_t total = 0;
    struct stat status;
    VEC_EACH (file, files)
        total += stat(file->path, &status) == 0 ? (size_t)status.st_size : 0;
    return total;
}

// The same for every shape of a test, so that their times can be compared. It is all that a
// program may learn of the secret.
static long seed_of(const Run *run, const char *secret) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, secret);
    hasher_add_text(&hasher, run->test);
    VEC_EACH (param, &run->params)
        hasher_add_text(&hasher, param->value);
    Digest digest = hasher_finish(&hasher);
    digest.hex[8] = '\0';
    return (long)(strtoul(digest.hex, NULL, 16) >> 1);
}

static void stamp_files(Runner *runner, const TaskFiles *files) {
    VEC_EACH (file, files)
        runner_stamp_file(runner, file->path);
}

static bool plan_input(RunInput *out, Runner *runner, const Run *run, const Variables *variables,
                       Error *error) {
    Arena *arena = &runner->arena;
    runner_stamp_file(runner, run->input);
    stamp_files(runner, &run->files);
    *out = (RunInput){.input = run->input, .files = run->files};
    variables_fill(&out->args, arena, variables, &run->args);
    Spliced files;
    Digest input = {{0}};
    if (!tree_of_files(&files, arena, &run->files, &(Strings){0}, error) ||
        (run->input && !digest_of_file(&input, run->input, error)))
        return false;
    Hasher hasher = hasher_start();
    hasher_add_strings(&hasher, &out->args);
    hasher_add_text(&hasher, input.hex);
    hasher_add_text(&hasher, files.tree.hex);
    out->digest = hasher_finish(&hasher);
    return true;
}

static bool plan_helper(const HelperPlan **out, Plan *plan, const TaskProgram *program,
                        const Variables *variables, Error *error) {
    Arena *arena = &plan->runner->arena;
    HelperPlan *helper = arena_alloc(arena, sizeof *helper);
    const TaskFile *source = &program->source;
    *out = helper;
    helper->helper =
        (Helper){.name = source->name, .artifact = {.name = "program", .folder = source->path}};
    variables_fill(&helper->helper.args, arena, variables, &program->args);
    runner_stamp_file(plan->runner, source->path);
    stamp_files(plan->runner, &program->includes);
    if (helper_interpreter(source->name))
        return digest_of_file(&helper->helper.artifact.digest, source->path, error);
    TaskFiles files = {0};
    Strings units = {0};
    *VEC_ADD(arena, &files) = *source;
    VEC_EACH (header, &program->includes)
        *VEC_ADD(arena, &files) = *header;
    strings_add(arena, &units, source->name);
    if (!plan_tools(&helper->tools, plan, string_ends_with(source->name, ".c") ? "c" : "c++",
                    &(Strings){0}, error))
        return false;
    helper->helper.toolchain = helper->tools->toolchain;
    return tree_of_files(&helper->tree, arena, &files, &units, error);
}

bool plan_data(RunPlan *out, Plan *plan, const char *secret, Error *error) {
    Arena *arena = &plan->runner->arena;
    const Run *run = out->run;
    Variables variables = {0};
    stamp_files(plan->runner, &plan->task->supplied);
    stamp_files(plan->runner, &plan->task->library);
    variables_set_number(arena, &variables, "seed", seed_of(run, secret));
    plan_make_room(&out->limits.disk, plan_size_of_files(&run->files));
    out->checkers = arena_alloc(arena, run->expectations.count * sizeof *out->checkers);
    for (size_t i = 0; i < run->expectations.count; i++) {
        const Expectation *expectation = &run->expectations.items[i];
        if (expectation->file && !strings_contain(&out->wanted_files, expectation->file))
            strings_add(arena, &out->wanted_files, expectation->file);
        // The right answer must never be too much output.
        plan_make_room(&out->limits.output, expectation->expected.size);
        if (expectation->checker &&
            !plan_helper(&out->checkers[i], plan, expectation->checker, &variables, error))
            return false;
    }
    return (!run->serial || plan_helper(&out->serial, plan, run->serial, &variables, error)) &&
           plan_input(&out->input, plan->runner, run, &variables, error) &&
           (!run->generator ||
            plan_helper(&out->generator, plan, run->generator, &variables, error));
}
