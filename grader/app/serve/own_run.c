#include "app/serve/own_run.h"

#include "base/fs.h"

#include <glib.h>
#include <string.h>

const Run *own_run_model(const Task *task) {
    VEC_EACH (run, &task->runs)
        if (!run->hidden && !run->nodes)
            return run;
    return NULL;
}

int own_run_most_ranks(const Task *task) {
    int most = 1;
    VEC_EACH (run, &task->runs)
        most = !run->hidden && run->ranks > most ? run->ranks : most;
    return most;
}

// As a shell would split them. Nothing is expanded.
static bool split(Strings *out, Arena *arena, const char *text) {
    char **words = NULL;
    bool is_whole =
        !bytes_trim(bytes_of(text)).size || g_shell_parse_argv(text, NULL, &words, NULL);
    for (char **word = words; word && *word; word++)
        strings_add(arena, out, *word);
    g_strfreev(words);
    return is_whole;
}

static bool check_arguments(const char *text, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings words = {0};
    if (strlen(text) > LONGEST_OWN_ARGUMENTS)
        return fail_input(error, "the arguments may have at most %d bytes", LONGEST_OWN_ARGUMENTS);
    if (!split(&words, &arena, text))
        return fail_input(error, "a quote in the arguments is not closed");
    // A launcher would take the first for the start of another program.
    VEC_EACH (word, &words)
        if (string_equal(*word, ":") || strpbrk(*word, "{}"))
            return fail_input(
                error, "an argument cannot be \":\" or hold braces; put such text into the input");
    return true;
}

bool own_run_check(const Task *task, const OwnRun *own, Error *error) {
    int most = own_run_most_ranks(task);
    if (!own_run_model(task))
        return fail_input(error, "this task has no visible test to try other arguments with");
    if (own->ranks < 0 || own->ranks > most)
        return fail_input(error, "a trial of this task can have from 1 to %d ranks", most);
    if (own->input && strlen(own->input) > LONGEST_OWN_INPUT)
        return fail_input(error, "the input may have at most %d KiB", LONGEST_OWN_INPUT / 1024);
    return !own->arguments || check_arguments(own->arguments, error);
}

// A run that has a GPU for each rank keeps that.
static void set_ranks(Run *run, int ranks) {
    run->gpus = run->gpus > 1 && run->gpus == run->ranks ? ranks : run->gpus;
    run->ranks = ranks;
}

bool own_run_plan(Plan **plan, const OwnRun *own, const char *name, Error *error) {
    Runner *runner = (*plan)->runner;
    Arena *arena = &runner->arena;
    if (!own_run_check((*plan)->task, own, error))
        return false;
    Task *task = arena_copy(arena, (*plan)->task, sizeof *task);
    Run *run = arena_copy(arena, own_run_model(task), sizeof *run);
    task->runs.items = run;
    task->runs.count = 1;
    task->max_score = run->points = 0;
    run->extra = false;
    run->label = "your own run";
    run->expectations.count = run->require.count = run->plots.count = 0;
    run->traffic = NULL;
    run->speed = NULL;
    run->serial = NULL;
    run->unit = NULL;
    run->is_uncounted = true;
    run->require_kernel = false;
    run->exit = 0;
    run->repeat = 1;
    set_ranks(run, own->ranks ? own->ranks : run->ranks);
    if (own->arguments) {
        run->args = (Strings){0};
        split(&run->args, arena, own->arguments);
    }
    if (own->input) {
        run->generator = NULL;
        run->input = arena_format(arena, "%s/input-%s", runner->scratch[SCOPE_COURSE].path, name);
    }
    Plan *own_plan;
    if ((own->input && !fs_write(run->input, bytes_of(own->input), 0644, error)) ||
        !plan_make(&own_plan, runner, task, error))
        return false;
    *plan = own_plan;
    return true;
}
