#include "cli/common.h"

#include "app/export.h"
#include "base/closing.h"
#include "base/fs.h"

static const Option option_format = {
    "--format", "-f", "FORMAT", "csv (default), json, canvas, moodle, gradescope, autolab, junit"};
static const char *const formats[] = {"json",       "csv",     "canvas", "moodle",
                                      "gradescope", "autolab", "junit",  NULL};
static const Option option_student = {"--student", NULL, "ID",
                                      "this student only; gradescope and autolab need it"};

static const Option option_output = {
    "--output", "-o", "FILE", "write this file, not standard output; it may be that of --into"};
static const Option option_into = {"--into", NULL, "FILE",
                                   "canvas, moodle: the downloaded file to fill"};
static const Option option_column = {
    "--column", NULL, "NAME", "canvas: the assignment's title or number (default: the task's)"};
static const Option option_match = {"--match", NULL, "COLUMN",
                                    "canvas, moodle: the column that holds the roster's ids"};
static const Option option_scale = {"--scale", NULL, NULL,
                                    "canvas, moodle: convert the scores to the column's maximum"};

typedef struct {
    FILE *stream;
    ExportOptions options;
} Writer;

static void begin(void *context) {
    const Writer *writer = context;
    export_begin(writer->stream, writer->options.format, writer->options.task);
}

static void add(const Grade *grade, size_t index, void *context) {
    const Writer *writer = context;
    writer->options.format->add(writer->stream, grade, index);
}

static void end(void *context) {
    const Writer *writer = context;
    export_end(writer->stream, writer->options.format);
}

static bool fill_gradebook(Ending *ending, FILE *stream, Call *call, bool for_moodle,
                           Error *error) {
    GradebookOptions options = {call->operands.items[0],         for_moodle,
                                call_value(call, &option_into),  call_value(call, &option_column),
                                call_value(call, &option_match), call_value(call, &option_scale)};
    FilledGradebook filled;
    if (!options.into)
        return fail_input(
            error, "this format fills your own file; download %s, and name it with --into FILE",
            for_moodle ? "the grading worksheet" : "the gradebook");
    if (!app_fill_gradebook(&filled, &call->caller, &options, error))
        return false;
    fwrite(filled.file.data, 1, filled.file.size, stream);
    *ending = filled.ending;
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

static bool write_to_stream(Ending *ending, FILE *stream, Call *call, const char *name,
                            Error *error) {
    const ExportFormat *format = export_format_named(name);
    if (!format)
        return fill_gradebook(ending, stream, call, string_equal(name, "moodle"), error);
    Writer writer = {stream,
                     {call->operands.items[0], call_value(call, &option_student), format,
                      read_audience(call, format)}};
    return app_export(ending, &call->caller, &writer.options,
                      &(GradeSink){begin, add, end, &writer}, error);
}

// The file is replaced only once all of it is made, so a fault leaves the old one as it was.
static bool write_to_file(Ending *ending, const char *path, Call *call, const char *name,
                          Error *error) {
    SCOPED(string_dispose) char *text = NULL;
    size_t size = 0;
    if (!path[0] || string_ends_with(path, "/") || (fs_exists(path) && !fs_is_file(path)))
        return fail_input(
            error, "-o takes a regular file, not \"%s\"; leave it out to write to standard output",
            path);
    FILE *stream = open_memstream(&text, &size);
    bool made = stream && write_to_stream(ending, stream, call, name, error);
    if (!stream || fclose(stream) != 0)
        return fail_errno(error, "cannot write %s", path);
    return made && write_closed_file(path, (Bytes){text, size}, error);
}

static bool run(Ending *ending, Call *call, Error *error) {
    const char *given = call_value(call, &option_format), *name = given ? given : "csv";
    const char *path = call_value(call, &option_output);
    if (!check_format(call, name, formats, error) ||
        !check_options(call, name, !export_format_named(name), error))
        return false;
    if (path && !string_equal(path, "-"))
        return write_to_file(ending, path, call, name, error);
    // The shell makes the file after > by the umask, which on most machines lets everyone read it.
    if (fs_is_file("/proc/self/fd/1"))
        close_to_others("/proc/self/fd/1");
    return write_to_stream(ending, stdout, call, name, error);
}

const Command command_export = {
    .name = "export",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "write a class's results to a file or standard output",
    .description =
        "Writes the results of the last `grade`. A score that is still incomplete is null or "
        "empty,\n"
        "never 0, and makes the exit status 3. TASK may also be one of course.yaml's totals.",
    .examples = "pargrade export max-pooling --format csv -o grades.csv\n"
                "pargrade export max-pooling --format json --show-hidden\n"
                "pargrade export max-pooling --format canvas --into Grades.csv -o Grades.csv\n"
                "pargrade export max-pooling --format gradescope --student 00123",
    .options = (const Option *const[]){&option_format, &option_output, &option_student,
                                       &option_into, &option_column, &option_match, &option_scale,
                                       &option_show_hidden, NULL},
    .choices = &(const Choices){&option_format, formats},
    .run = run,
};
