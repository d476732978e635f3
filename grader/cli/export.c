#include "cli/graded.h"

#include "base/text.h"
#include "batch/class.h"
#include "judge/result.h"
#include "reports/export.h"

static const Option option_format = {"--format", "-f", "FORMAT", "json or csv (default: csv)"};

static bool find_format(const ExportFormat **out, Call *call, Error *error) {
    static const ExportFormat *const formats[] = {&export_csv, &export_json};
    const char *name = call_value(call, &option_format);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *out = formats[i];
        if (!name || string_equal(formats[i]->name, name))
            return true;
    }
    return fail_input(error, "unknown format \"%s\"; use json or csv",
                      text_shown(&call->arena, name));
}

static bool run(Status *status, Call *call, Error *error) {
    const ExportFormat *format;
    const Task *task;
    SCOPED(store_dispose) Store store = {0};
    Class class;
    if (!find_format(&format, call, error) || !open_task(&task, call, false, error) ||
        !open_graded_class(&store, &class, call, task, error))
        return false;
    size_t open = 0, outdated = 0;
    format->begin(stdout, task->name);
    for (size_t i = 0; i < class.members.count; i++) {
        SCOPED(json_dispose) json_t *result = NULL;
        if (!class_result(&result, &store, task, &class, &class.members.items[i], error))
            return false;
        if (!call_value(call, &option_show_hidden))
            result_hide(result);
        open += !result_is_complete(result);
        outdated += json_get_bool(result, "outdated");
        format->add(stdout, result, i);
    }
    format->end(stdout);
    if (open)
        remark("%zu of %zu students have no score yet; `pargrade grade %s` says why", open,
               class.members.count, task->name);
    if (outdated)
        remark("%zu result%s may be out of date, because the last `grade` did not finish or a pick "
               "came after it; run `pargrade grade %s`",
               outdated, text_plural(outdated), task->name);
    *status = open || outdated ? STATUS_INCOMPLETE : STATUS_DONE;
    return true;
}

const Command command_export = {
    .name = "export",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "write a class's results to standard output",
    .description =
        "Writes the results of the last `grade`. A score that is still open is null or empty,\n"
        "never 0, and makes the exit status 3.",
    .examples = "pargrade export max-pooling --format csv > grades.csv\n"
                "pargrade export max-pooling --format json --show-hidden",
    .options = (const Option *const[]){&option_format, &option_show_hidden, NULL},
    .run = run,
};
