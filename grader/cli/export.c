#include "cli/graded.h"

#include "base/text.h"
#include "batch/class.h"
#include "cli/export_gradebook.h"
#include "cli/formats.h"
#include "judge/result.h"

static const Option option_format = {
    "--format", "-f", "FORMAT", "csv (default), json, canvas, moodle, gradescope, autolab, junit"};
static const Option option_student = {"--student", NULL, "ID",
                                      "this student only; gradescope and autolab need it"};

static bool keep_one_student(Class *class, Call *call, const ExportFormat *format, Error *error) {
    const char *id = call_value(call, &option_student);
    if (!id)
        return !format->one_student ||
               fail_input(error, "%s holds one student's result; choose with --student ID",
                          format->name);
    const Member *member;
    if (!find_member(&member, call, class, id, error))
        return false;
    class->members.items[0] = *member;
    class->members.count = 1;
    return true;
}

static bool write_results(Status *status, Call *call, const ExportFormat *format, Error *error) {
    const Task *task;
    SCOPED(store_dispose) Store store = {0};
    Class class;
    if (!open_task(&task, call, false, error) ||
        !open_graded_class(&store, &class, call, task, error) ||
        !keep_one_student(&class, call, format, error))
        return false;
    size_t open = 0, outdated = 0;
    export_begin(stdout, format, task->name);
    for (size_t i = 0; i < class.members.count; i++) {
        SCOPED(json_dispose) json_t *result = NULL;
        if (!read_shown_result(&result, call, &store, task, &class, &class.members.items[i], error))
            return false;
        open += !result_is_complete(result);
        outdated += json_get_bool(result, "outdated");
        format->add(stdout, result, i);
    }
    export_end(stdout, format);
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

static bool check_options(const Call *call, const char *format, bool fills, Error *error) {
    const struct {
        const Option *option;
        bool fills;
    } owners[] = {{&option_into, true},  {&option_column, true},   {&option_match, true},
                  {&option_scale, true}, {&option_student, false}, {&option_show_hidden, false}};
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        if (owners[i].fills != fills && call_value(call, owners[i].option))
            return fail_input(error, "%s does not go with the format %s; %s",
                              owners[i].option->name, format,
                              fills ? "leave it out" : "add --format canvas or --format moodle");
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    static const char *const known[] = {"json",       "csv",     "canvas", "moodle",
                                        "gradescope", "autolab", "junit",  NULL};
    const char *given = call_value(call, &option_format), *name = given ? given : "csv";
    bool canvas = string_equal(name, "canvas"), fills = canvas || string_equal(name, "moodle");
    if (!check_format(call, name, known, error) || !check_options(call, name, fills, error))
        return false;
    if (fills)
        return export_gradebook(status, call, canvas ? GRADEBOOK_CANVAS : GRADEBOOK_MOODLE, error);
    const ExportFormat *format = platform_format(name);
    if (!format)
        format = string_equal(name, "json") ? &export_json : &export_csv;
    return write_results(status, call, format, error);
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
                "pargrade export max-pooling --format json --show-hidden\n"
                "pargrade export max-pooling --format canvas --into Grades.csv > upload.csv\n"
                "pargrade export max-pooling --format gradescope --student 00123",
    .options =
        (const Option *const[]){&option_format, &option_student, &option_into, &option_column,
                                &option_match, &option_scale, &option_show_hidden, NULL},
    .run = run,
};
