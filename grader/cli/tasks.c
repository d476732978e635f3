#include "cli/common.h"

#include "app/inspect.h"
#include "base/json.h"

static const Option option_bundled = {"--bundled", NULL, NULL,
                                      "list the bundled tasks, even inside a course"};
static const Option option_json = {"--json", NULL, NULL, "print the list as JSON"};

enum { COLUMNS = 4, TOPIC_WIDTH = 40 };

static const char *describe_chances(Arena *arena, const ListedTask *task) {
    if (task->broken || !task->possible_runs)
        return task->broken ? "broken" : "no";
    return arena_format(
        arena, "%s%s",
        task->possible_runs == task->runs
            ? "yes"
            : arena_format(arena, "%zu of %zu runs", task->possible_runs, task->runs),
        task->emulated ? ", emulated" : "");
}

static json_t *task_to_json(Arena *arena, const ListedTask *task) {
    json_t *json = json_object();
    json_put_text(json, "name", task->name);
    if (!task->broken) {
        json_put_text(json, "title", task->title);
        json_put_text(json, "topic", task->topic);
        json_put_text(json, "needs", task->needs);
    }
    json_put_text(json, "here", describe_chances(arena, task));
    if (!task->broken) {
        json_put_integer(json, "runs", (int64_t)task->runs);
        json_put_integer(json, "possible_runs", (int64_t)task->possible_runs);
    }
    json_put_text(json, "obstacle", task->obstacle);
    return json;
}

static void write_json(Arena *arena, const ListedTasks *tasks) {
    json_t *page = json_object();
    json_t *list = json_put_array(page, "tasks");
    VEC_EACH (task, tasks)
        json_array_append_new(list, task_to_json(arena, task));
    print_json(page);
}

// A NULL task stands for the headings.
static const char *cell(Arena *arena, const ListedTask *task, size_t column) {
    const char *text = task ? (const char *[]){task->name, task->topic, task->needs,
                                               describe_chances(arena, task)}[column]
                            : (const char *[]){"name", "topic", "needs", "here"}[column];
    return terminal_fit(arena, text, column == 1 ? TOPIC_WIDTH : SIZE_MAX);
}

static void widen(size_t *widths, Arena *arena, const ListedTask *task) {
    for (size_t column = 0; column < COLUMNS; column++) {
        size_t width = terminal_width_of(cell(arena, task, column));
        widths[column] = width > widths[column] ? width : widths[column];
    }
}

static void write_row(const Terminal *terminal, Arena *arena, const ListedTask *task,
                      const size_t *widths) {
    Tone plain = task ? TONE_PLAIN : TONE_HEADING;
    for (size_t column = 0; column + 1 < COLUMNS; column++)
        terminal_write_cell(terminal, plain, cell(arena, task, column), widths[column]);
    terminal_write(terminal,
                   !task            ? plain
                   : task->obstacle ? TONE_PENDING
                                    : TONE_GOOD,
                   cell(arena, task, COLUMNS - 1));
    fputc('\n', terminal->stream);
}

static void write_obstacles(const Terminal *terminal, Arena *arena, const ListedTasks *tasks) {
    Strings said = {0};
    VEC_EACH (task, tasks) {
        Buf names = {0};
        if (!task->obstacle || strings_contain(&said, task->obstacle))
            continue;
        strings_add(arena, &said, task->obstacle);
        VEC_EACH (other, tasks)
            if (string_equal(other->obstacle, task->obstacle))
                buf_format(&names, "%s%s", names.size ? ", " : "\n", other->name);
        buf_add_text(&names, ":\n");
        terminal_write(terminal, TONE_PLAIN, buf_finish(&names, arena));
        terminal_write_block(terminal, "  ", task->obstacle);
    }
}

static void write_table(Arena *arena, const ListedTasks *tasks) {
    Terminal terminal = terminal_of(stdout);
    size_t widths[COLUMNS] = {0};
    widen(widths, arena, NULL);
    VEC_EACH (task, tasks)
        widen(widths, arena, task);
    write_row(&terminal, arena, NULL, widths);
    VEC_EACH (task, tasks)
        write_row(&terminal, arena, task, widths);
    write_obstacles(&terminal, arena, tasks);
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    ListedTasks tasks;
    if (!app_list_tasks(&tasks, &call->caller, call_value(call, &option_bundled), error))
        return false;
    if (call_value(call, &option_json))
        write_json(&call->arena, &tasks);
    else if (tasks.count)
        write_table(&call->arena, &tasks);
    else
        puts(NO_TASK_YET "\n`pargrade tasks --bundled` lists those to start from");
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
