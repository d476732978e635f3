#include "cli/graded.h"

#include "base/path.h"
#include "base/text.h"
#include "class/class.h"
#include "snapshot/snapshot.h"

#include <string.h>

static const Option option_clear = {"--clear", NULL, NULL, "take an earlier pick back"};

static bool open_graded_snapshot(Snapshot *out, Call *call, Store *store, const Task *task,
                                 const Class *class, const Member *member, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    Digest id;
    if (!class_result(&result, store, task, class, member, error))
        return false;
    if (!digest_parse(&id, json_get_text(result, "snapshot")))
        return fail_input(error, "nothing has been collected from %s to pick from", member->id);
    return snapshot_open(out, &call->arena, store->objects, &id, error);
}

static void list_candidates(Arena *arena, const Snapshot *snapshot, const Task *task) {
    const char *extension = path_extension(task->submit.items[0].name);
    size_t listed = 0;
    VEC_EACH (entry, &snapshot->entries) {
        if (string_equal(path_extension(entry->path), extension) ||
            string_ends_with(entry->path, ".ipynb")) {
            puts(text_shown(arena, entry->path));
            listed++;
        }
    }
    if (!listed)
        remark("no file in the hand-in is of the same kind as %s; `pargrade show STUDENT --files` "
               "lists them all",
               task->submit.items[0].name);
}

static bool holds(const Snapshot *snapshot, const char *path) {
    VEC_EACH (entry, &snapshot->entries)
        if (path[0] && path_is_under(entry->path, path))
            return true;
    return false;
}

// As a shell completes it: "./hw2/".
static const char *tidy(Arena *arena, const char *path) {
    Strings steps = {0};
    Buf joined = {0};
    strings_split(arena, &steps, path, "/");
    VEC_EACH (step, &steps)
        if (!string_equal(*step, "."))
            buf_format(&joined, "%s%s", joined.size ? "/" : "", *step);
    return joined.size ? buf_finish(&joined, arena) : path;
}

static bool run(Status *status, Call *call, Error *error) {
    const Task *task;
    const Member *member;
    SCOPED(store_dispose) Store store = {0};
    Class class;
    Snapshot snapshot;
    *status = STATUS_DONE;
    if (!open_task(&task, call, false, error) ||
        !open_graded_class(&store, &class, call, task, error) ||
        !find_member(&member, call, &class, call->operands.items[1], error))
        return false;
    const char *path =
        call->operands.count > 2 ? tidy(&call->arena, call->operands.items[2]) : NULL;
    bool clear = call_value(call, &option_clear);
    if (clear && path)
        return fail_input(error, "give either a PATH or --clear");
    if (!clear && !open_graded_snapshot(&snapshot, call, &store, task, &class, member, error))
        return false;
    if (!clear && !path) {
        list_candidates(&call->arena, &snapshot, task);
        return true;
    }
    if (path && !holds(&snapshot, path))
        return fail_input(error,
                          "the hand-in of %s holds no %s; leave PATH out to list the candidates",
                          member->id, text_shown(&call->arena, path));
    if (!records_set_pick(&store, task->name, member->id, path, error))
        return false;
    printf("Noted; `pargrade grade %s` applies it.\n", task->name);
    return true;
}

const Command command_pick = {
    .name = "pick",
    .operands = "TASK STUDENT [PATH]",
    .least = 2,
    .most = 3,
    .summary = "say which of a student's files is the answer",
    .description =
        "Says which folder or file in a student's hand-in is the answer, where several could be.\n"
        "The pick holds for every later `grade`. Without a PATH, lists the candidates.",
    .examples = "pargrade pick derivative 00123\n"
                "pargrade pick derivative 00123 hw2/final/answer.c\n"
                "pargrade pick derivative 00123 --clear",
    .options = (const Option *const[]){&option_clear, NULL},
    .run = run,
};
