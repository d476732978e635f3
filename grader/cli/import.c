#include "cli/authoring.h"

#include "author/sauce.h"
#include "author/schedule.h"

static const Option option_ranks = {"--ranks", NULL, "N,...",
                                    "one count for all tests, or one for each; implies MPI"};
static const Option option_threads = {"--threads", NULL, "N,...", "the same; implies OpenMP"};
static const Option option_language = {"--language", NULL, "NAME",
                                       "c, c++ or cuda (default: as the scaffold looks)"};

static bool run(Status *status, Call *call, Error *error) {
    const Course *course;
    Draft draft;
    if (!open_draft(&draft, &course, call, error))
        return false;
    SauceOrder order = {.path = find_given_path(call, course, call->operands.items[1]),
                        .language = call_value(call, &option_language)};
    SauceTimes times;
    SCOPED(staged_draft_dispose) StagedDraft staged = {0};
    if (!read_counts(&order.counts.ranks, call, &option_ranks, error) ||
        !read_counts(&order.counts.threads, call, &option_threads, error) ||
        !draft_from_sauce(&draft, &times, &order, error))
        return false;
    if (!staged_draft_open(&staged, &draft, course, error))
        return fail_within(error, "%s would make a task with a fault, so none was made",
                           order.path);
    if (!draft_write(&draft, course->root, error))
        return false;
    if (times.start || times.end)
        schedule_add(&draft, course, times.start, times.end);
    report_draft(&draft, course->root,
                 arena_format(&call->arena, "%s verify %s     # once the solution is in place",
                              invocation(call), draft.task));
    *status = STATUS_DONE;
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
