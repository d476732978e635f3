#include "cli/common.h"

#include "app/rename.h"
#include "base/text.h"

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *what = call->operands.items[0], *old = call->operands.items[1],
               *new = call->operands.items[2];
    bool of_task = string_equal(what, "task");
    Strings stale = {0};
    if (!of_task && !string_equal(what, "student"))
        return fail_input(error, "say what gets the new name: `pargrade rename task OLD NEW` or "
                                 "`pargrade rename student OLD NEW`");
    if (!(of_task ? app_rename_task : app_rename_student)(&stale, &call->caller, old, new, error))
        return false;
    printf("The history of %s is now that of %s.%s\n", text_shown(&call->arena, old), new,
           of_task ? "" : " Every roster must have the new id.");
    VEC_EACH (task, &stale)
        printf("`pargrade grade %s --no-fetch` applies it.\n", *task);
    return true;
}

const Command command_rename = {
    .name = "rename",
    .operands = "task|student OLD NEW",
    .least = 3,
    .most = 3,
    .summary = "carry a task's or a student's history over to a new name",
    .description =
        "Moves all that was collected, graded and decided under OLD to NEW, and joins it with\n"
        "what NEW has already. You rename the folders, or change the roster, before or after.",
    .examples = "pargrade rename task hw1 derivative\n"
                "pargrade rename student 00123 123",
    .options = (const Option *const[]){NULL},
    .run = run,
};
