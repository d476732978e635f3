#include "cli/column.h"

#include "base/text.h"
#include "cli/export_gradebook.h"
#include "cli/formats.h"
#include "judge/result.h"

static const Option option_format = {
    "--format", "-f", "FORMAT", "csv (default), json, canvas, moodle, gradescope, autolab, junit"};
static const char *const formats[] = {"json",       "csv",     "canvas", "moodle",
                                      "gradescope", "autolab", "junit",  NULL};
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

typedef struct {
    size_t open, outdated, provisional, stale;
} Unfinished;

static Status remark_on_unfinished(const Unfinished *unfinished, const Column *column) {
    const char *task = column->total ? "TASK" : column->name;
    if (unfinished->open)
        remark("%zu of %zu students have no score yet; %s says why", unfinished->open,
               column->class.members.count,
               column->total ? "the message"
                             : arena_format(&column->call->arena, "`pargrade grade %s`", task));
    if (unfinished->outdated)
        remark("%zu result%s may be out of date, because the last `grade` did not finish, or new "
               "work, "
               "a pick or a decision came after it; run `pargrade grade %s`",
               unfinished->outdated, text_plural(unfinished->outdated), task);
    if (unfinished->stale)
        remark("%zu score%s may be of older work, because the last fetch failed", unfinished->stale,
               text_plural(unfinished->stale));
    if (unfinished->provisional)
        remark("%zu score%s may be too high, because it is not known when the work came; "
               "`pargrade status` says whose, and `pargrade redate` settles it",
               unfinished->provisional, text_plural(unfinished->provisional));
    return unfinished->open || unfinished->outdated || unfinished->provisional ? STATUS_INCOMPLETE
                                                                               : column->status;
}

static bool write_results(Status *status, Call *call, const ExportFormat *format, Error *error) {
    SCOPED(column_dispose) Column column = {0};
    Unfinished unfinished = {0};
    if (!column_open(&column, call, error))
        return false;
    if (column.total && format != &export_json && format != &export_csv)
        return fail_input(error,
                          "%s holds one task's runs; a total goes into csv, json, canvas or moodle",
                          format->name);
    if (!keep_one_student(&column.class, call, format, error))
        return false;
    export_begin(stdout, format, column.name);
    for (size_t i = 0; i < column.class.members.count; i++) {
        SCOPED(json_dispose) json_t *result = NULL;
        if (!column_result(&result, &column, &column.class.members.items[i], error))
            return false;
        unfinished.open += !result_is_complete(result);
        unfinished.outdated += json_get_bool(result, "outdated");
        unfinished.stale += json_get_bool(result, "stale");
        unfinished.provisional += json_get_bool(result, "provisional");
        if (platform_format(format->name))
            prepare_for_platform(result, call,
                                 &(Places){column.class.members.items[i].location,
                                           column.course->root, column.class.course_path});
        format->add(stdout, result, i);
    }
    export_end(stdout, format);
    *status = remark_on_unfinished(&unfinished, &column);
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
    const char *given = call_value(call, &option_format), *name = given ? given : "csv";
    bool canvas = string_equal(name, "canvas"), fills = canvas || string_equal(name, "moodle");
    if (!check_format(call, name, formats, error) || !check_options(call, name, fills, error))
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
        "never 0, and makes the exit status 3. TASK may also be one of course.yaml's totals.",
    .examples = "pargrade export max-pooling --format csv > grades.csv\n"
                "pargrade export max-pooling --format json --show-hidden\n"
                "pargrade export max-pooling --format canvas --into Grades.csv > upload.csv\n"
                "pargrade export max-pooling --format gradescope --student 00123",
    .options =
        (const Option *const[]){&option_format, &option_student, &option_into, &option_column,
                                &option_match, &option_scale, &option_show_hidden, NULL},
    .choices = &(const Choices){&option_format, formats},
    .run = run,
};
