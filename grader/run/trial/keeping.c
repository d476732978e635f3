#include "trial/keeping.h"

#include "assess/requests.h"
#include "base/closing.h"
#include "base/fs.h"
#include "base/path.h"

typedef struct {
    KeptBuilds *builds;
    Arena *arena;
    const Assessment *read;
    const char *folder;
    bool hidden_too;
    size_t next; // runs are kept in their order
} Keeper;

static bool need_kept_build(KeptBuild **out, Request *request, Keeper *keeper, const Tools *tools) {
    VEC_EACH (build, keeper->builds) {
        *out = build;
        if (build->tools == tools)
            return true;
    }
    BuildOrder order;
    SCOPED(error_dispose) Error error = {0};
    if (!need_task_order(&order, request, tools, &keeper->read->tree))
        return false;
    *out = VEC_ADD(keeper->arena, keeper->builds);
    (*out)->tools = tools;
    const char *folder =
        arena_format(keeper->arena, "%s/%zu", keeper->folder, keeper->builds->count);
    bool kept = by_hand_build(&(*out)->commands, keeper->arena, folder, &order, &error);
    if (kept && by_hand_for_debugger(&order, keeper->arena))
        kept = by_hand_build(&(*out)->for_debugger, keeper->arena,
                             arena_format(keeper->arena, "%s-gdb", folder), &order, &error);
    return kept || request_fail(request, "%s", error_text(&error));
}

static bool need_kept_run(Request *request, Keeper *keeper, size_t index) {
    const RunPlan *plan = &request->plan->runs[index];
    const bool *selected = keeper->read->selected;
    SCOPED(error_dispose) Error error = {0};
    KeptBuild *build = NULL;
    Launch launch;
    if ((selected && !selected[index]) || plan->skipped ||
        (plan->run->hidden && !keeper->hidden_too))
        return true;
    if (!need_kept_build(&build, request, keeper, plan->tools) ||
        !need_launch(&launch, request, plan))
        return false;
    KeptRun *run = VEC_ADD(keeper->arena, &build->runs);
    Executable program = {.main = request->plan->task->main};
    launch.order.program = &program;
    run->label = plan->run->label;
    return by_hand_run(&run->commands, keeper->arena, &build->commands,
                       build->for_debugger.build ? &build->for_debugger : NULL,
                       arena_format(request->arena, "run-%zu", index + 1), &launch.order, &error) ||
           request_fail(request, "%s", error_text(&error));
}

static bool need_all(Request *request, size_t only, void *context) {
    (void)only;
    Keeper *keeper = context;
    for (; keeper->next < request->plan->task->runs.count; keeper->next++)
        if (!need_kept_run(request, keeper, keeper->next))
            return false;
    return true;
}

bool keeping_make(KeptBuilds *out, Arena *arena, const Assessment *read, const char *folder,
                  bool hidden_too, Error *error) {
    *out = (KeptBuilds){0};
    fs_remove_tree(folder);
    if (read->done || read->tree.status != SPLICE_READY)
        return true;
    Keeper keeper = {out, arena, read, folder, hidden_too, 0};
    return make_closed_folder(folder, error) &&
           fs_write(path_join(arena, folder, ".gitignore"), bytes_of("*\n"), 0644, error) &&
           requests_run(read->plan, 1, need_all, &keeper, error);
}
