#include "cli/common.h"

#include "base/path.h"
#include "base/text.h"
#include "trial/checkup.h"

static const Option option_bundled = {"--bundled", NULL, NULL,
                                      "list the bundled tasks, even inside a course"};
static const Option option_json = {"--json", NULL, NULL, "print the list as JSON"};

enum { COLUMNS = 4, TOPIC_WIDTH = 40 };
static const char *const columns[COLUMNS] = {"name", "topic", "needs", "here"};

static json_t *describe_needs(Arena *arena, const Task *task) {
    Buf text = {0};
    int gpus = 0, nodes = 0;
    bool timed = false;
    buf_add_text(&text, task->language);
    VEC_EACH (used, &task->uses)
        buf_format(&text, ", %s", *used);
    VEC_EACH (run, &task->runs) {
        gpus = run->gpus > gpus ? run->gpus : gpus;
        nodes = run->nodes > nodes ? run->nodes : nodes;
        timed = timed || run->speed;
    }
    if (gpus)
        buf_format(&text, ", %d GPU%s", gpus, text_plural((size_t)gpus));
    if (nodes > 1)
        buf_format(&text, ", %d nodes", nodes);
    buf_add_text(&text, timed ? ", timing" : "");
    return json_text(buf_finish(&text, arena));
}

static const char *describe_chances(Arena *arena, const Checkup *checkup, size_t runs) {
    if (!checkup->possible)
        return "no";
    return arena_format(arena, "%s%s",
                        checkup->possible == runs
                            ? "yes"
                            : arena_format(arena, "%zu of %zu runs", checkup->possible, runs),
                        checkup->emulated ? ", emulated" : "");
}

// A task with a fault is listed with it, so that it hides none of the others.
static json_t *describe_task(Runner *runner, const char *name) {
    Arena *arena = &runner->arena;
    SCOPED(error_dispose) Error error = {0};
    json_t *entry = json_object();
    const Task *task;
    Plan *plan;
    json_put_text(entry, "name", name);
    if (!task_load(&task, arena, runner->course, name, &error) ||
        !plan_make(&plan, runner, task, &error)) {
        json_put_text(entry, "here", "broken");
        json_put_text(entry, "obstacle", error_text(&error));
        return entry;
    }
    Checkup checkup = checkup_plan(plan);
    json_put_text(entry, "title", task->title);
    json_put_text(entry, "topic", task->topic ? task->topic : task->title);
    json_object_set_new(entry, "needs", describe_needs(arena, task));
    json_put_text(entry, "here", describe_chances(arena, &checkup, task->runs.count));
    json_put_integer(entry, "runs", (int64_t)task->runs.count);
    json_put_integer(entry, "possible_runs", (int64_t)checkup.possible);
    json_put_text(entry, "obstacle", checkup.obstacle);
    return entry;
}

static const char *cell(Arena *arena, const json_t *entry, size_t column) {
    const char *text = entry ? json_get_text(entry, columns[column]) : columns[column];
    return terminal_fit(arena, text ? text : "", column == 1 ? TOPIC_WIDTH : SIZE_MAX);
}

static void write_row(const Terminal *terminal, Arena *arena, const json_t *entry,
                      const size_t *widths) {
    Tone plain = entry ? TONE_PLAIN : TONE_HEADING;
    for (size_t column = 0; column + 1 < COLUMNS; column++)
        terminal_write_cell(terminal, plain, cell(arena, entry, column), widths[column]);
    terminal_write(terminal,
                   !entry                             ? plain
                   : json_get_text(entry, "obstacle") ? TONE_OPEN
                                                      : TONE_GOOD,
                   cell(arena, entry, COLUMNS - 1));
    fputc('\n', terminal->stream);
}

static void write_obstacles(const Terminal *terminal, Arena *arena, const json_t *list) {
    Strings said = {0};
    size_t index, other_index;
    const json_t *entry, *other;
    json_array_foreach (list, index, entry) {
        const char *obstacle = json_get_text(entry, "obstacle");
        Buf names = {0};
        if (!obstacle || strings_contain(&said, obstacle))
            continue;
        strings_add(arena, &said, obstacle);
        json_array_foreach (list, other_index, other)
            if (string_equal(json_get_text(other, "obstacle"), obstacle))
                buf_format(&names, "%s%s", names.size ? ", " : "\n", json_get_text(other, "name"));
        buf_add_text(&names, ":\n");
        terminal_write(terminal, TONE_PLAIN, buf_finish(&names, arena));
        terminal_write_block(terminal, "  ", obstacle);
    }
}

static void write_table(Arena *arena, const json_t *list) {
    Terminal terminal = terminal_of(stdout);
    size_t widths[COLUMNS] = {0}, count = json_array_size(list);
    // One past the last is NULL, which stands for the headings.
    for (size_t row = 0; row <= count; row++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            size_t width = terminal_width_of(cell(arena, json_array_get(list, row), column));
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    write_row(&terminal, arena, NULL, widths);
    for (size_t row = 0; row < count; row++)
        write_row(&terminal, arena, json_array_get(list, row), widths);
    write_obstacles(&terminal, arena, list);
}

static bool run(Status *status, Call *call, Error *error) {
    Arena *arena = &call->arena;
    const Course *course;
    SCOPED(runner_dispose) Runner runner = {0};
    SCOPED(json_dispose) json_t *page = json_object();
    SCOPED(buf_dispose) Buf text = {0};
    json_t *list = json_put_array(page, "tasks");
    if (!open_course(&course, call, true, error) ||
        (call_value(call, &option_bundled) &&
         !course_load(&course, arena, path_of_library(arena), error)) ||
        !open_runner(&runner, call, course, (RunnerOptions){.may_emulate = true}, error))
        return false;
    VEC_EACH (name, &course->task_names)
        json_array_append_new(list, describe_task(&runner, *name));
    json_write(&text, page, JSON_INDENT(2));
    if (call_value(call, &option_json))
        puts(buf_text(&text));
    else if (course->task_names.count)
        write_table(arena, list);
    else
        puts(NO_TASK_YET "\n`pargrade tasks --bundled` lists those to start from");
    *status = STATUS_DONE;
    return true;
}

const Command command_tasks = {
    .name = "tasks",
    .operands = "",
    .summary = "list the tasks, what they need, and whether this machine can run them",
    .description =
        "Lists the course's tasks, or outside any course the bundled ones. It builds and\n"
        "runs nothing; `doctor` tries each task's tools for real.",
    .examples = "pargrade tasks\n"
                "pargrade tasks --bundled --json",
    .options = (const Option *const[]){&option_bundled, &option_json, NULL},
    .run = run,
};
