#include "cli/common.h"

#include "app/export.h"
#include "base/text.h"

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *path = call->operands.items[0], *top;
    if (!app_archive(&top, &call->caller, path, error))
        return false;
    printf("Wrote %s. It holds the solutions and every student's work; keep it private.\n"
           "Unpack it anywhere, and use it with `pargrade -C %s`.\n",
           text_shown(&call->arena, path), text_shown(&call->arena, top));
    return true;
}

const Command command_archive = {
    .name = "archive",
    .operands = "FILE",
    .least = 1,
    .most = 1,
    .summary = "pack the course, with its hand-ins and history, into one file",
    .description = "Writes a .tar.gz or .zip that opens as a course on any machine, without the\n"
                   "repositories or the rosters. It also holds each task's grades as CSV and JSON.",
    .examples = "pargrade archive ../fall-2026.tar.gz\n"
                "pargrade archive backup.zip",
    .options = (const Option *const[]){NULL},
    .run = run,
};
