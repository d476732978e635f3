#include "cli/common.h"

#include "cli/created.h"

static const Option option_ranks = {"--ranks", NULL, "N,...",
                                    "one count for all tests, or one for each; implies MPI"};
static const Option option_threads = {"--threads", NULL, "N,...", "the same; implies OpenMP"};
static const Option option_language = {"--language", NULL, "NAME",
                                       "c, c++ or cuda (default: as the scaffold looks)"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    ImportOptions options = {call->operands.items[0], call->operands.items[1],
                             call_value(call, &option_language), call_values(call, &option_ranks),
                             call_values(call, &option_threads)};
    Created created;
    if (!app_import_task(&created, &call->caller, &options, error))
        return false;
    write_created(&created,
                  arena_format(&call->arena, "%s verify %s     # once the solution is in place",
                               invocation(call), created.task));
    return true;
}

const Command command_import = {
    .name = "import",
    .operands = "TASK FILE",
    .least = 2,
    .most = 2,
    .summary = "make a task from the text of a SAUCE assignment page",
    .description =
        "FILE is all the text of an assignment's page in SAUCE, copied from a browser. Makes a\n"
        "task of its scaffold, timeout and tests, adds its dates to course.yaml, and says what\n"
        "the page does not tell. Nothing is overwritten.",
    .examples = "pargrade import pooling page.txt --ranks 4,9\n"
                "pargrade import primes page.txt --language c++ --threads 8",
    .options = (const Option *const[]){&option_ranks, &option_threads, &option_language, NULL},
    .run = run,
};
