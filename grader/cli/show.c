#include "cli/graded.h"

#include "base/text.h"
#include "class/class.h"
#include "cli/file_list.h"
#include "grades/decision_text.h"
#include "judge/result.h"
#include "reports/feedback.h"
#include "store/history.h"

enum { MESSAGE_WIDTH = 160 };

static const Option option_files = {"--files", NULL, NULL,
                                    "also list the files of the hand-in that was graded"};

typedef struct {
    Call *call;
    Terminal terminal;
    Store store;
} Viewer;

static void viewer_dispose(Viewer *viewer) {
    store_dispose(&viewer->store);
}

static const char *describe_fetch(Arena *arena, const Course *course, const Event *event) {
    const FetchRecord *fetch = &event->fetch;
    Buf text = {0};
    if (fetch->commit)
        buf_format(&text, "saw commit %.10s, dated %s, in %s", fetch->commit,
                   course_format_time(arena, course, fetch->commit_time), fetch->location);
    else if (fetch->snapshot)
        buf_format(&text, "saw snapshot %.10s in %s", fetch->snapshot, fetch->location);
    else
        buf_format(&text, "fetch %s: %s", fetch->outcome,
                   terminal_fit(arena, fetch->message, MESSAGE_WIDTH));
    if (fetch->handed_in)
        buf_format(&text, ", handed in %s", course_format_time(arena, course, fetch->handed_in));
    if (string_equal(fetch->marked, "late"))
        buf_add_text(&text, ", marked late");
    if (fetch->last_time > fetch->time)
        buf_format(&text, " (until %s)", course_format_time(arena, course, event->last_time));
    else if (event->repeats)
        buf_format(&text, " (and %zu more time%s, until %s)", event->repeats,
                   text_plural(event->repeats),
                   course_format_time(arena, course, event->last_time));
    return buf_finish(&text, arena);
}

static const char *describe(Arena *arena, const Course *course, const Event *event) {
    if (event->kind == EVENT_FETCH)
        return describe_fetch(arena, course, event);
    if (event->kind == EVENT_DECISION)
        return decision_text(arena, course, event->decision);
    if (event->kind == EVENT_PICK)
        return event->text ? arena_format(arena, "%s picked %s", event->user,
                                          text_shown(arena, event->text))
                           : arena_format(arena, "%s took the pick back", event->user);
    SCOPED(json_dispose) json_t *result = json_loads(event->text, 0, NULL);
    return arena_format(arena, "%s graded: %s", event->user, standing_text(arena, result));
}

static bool write_history(Viewer *viewer, const Task *task, const Member *member, Error *error) {
    Arena *arena = &viewer->call->arena;
    History history;
    if (!history_of(&history, arena, &viewer->store, task->name, member->id, error))
        return false;
    terminal_write(&viewer->terminal, TONE_HEADING, "\nhistory\n");
    VEC_EACH (event, &history)
        terminal_write_block(&viewer->terminal, "  ",
                             arena_format(arena, "%s  %s",
                                          course_format_time(arena, task->course, event->time),
                                          describe(arena, task->course, event)));
    return true;
}

static bool write_student(Viewer *viewer, const Task *task, const Class *class,
                          const Member *member, Error *error) {
    const Terminal *terminal = &viewer->terminal;
    SCOPED(json_dispose) json_t *result = NULL;
    if (!read_shown_result(&result, viewer->call, &viewer->store, task, class, member, error))
        return false;
    terminal_write(
        terminal, TONE_HEADING,
        arena_format(&viewer->call->arena, "%s: %s  %s\n\n", task->name, member->id, member->name));
    feedback_write(terminal, result);
    size_t index;
    const json_t *note;
    json_array_foreach (json_object_get(result, "notes"), index, note)
        terminal_write_block(terminal, "", json_string_value(note));
    if (json_get_bool(result, "outdated"))
        terminal_write(terminal, TONE_OPEN, "This may be out of date; grade again.\n");
    return write_history(viewer, task, member, error) &&
           (!call_value(viewer->call, &option_files) ||
            write_file_list(terminal, "", &viewer->store, result, error));
}

// Every other command names the task first.
static bool check_order(Call *call, const Course *course, Error *error) {
    const char *const *words = call->operands.items;
    if (call->operands.count != 2 || !strings_contain(&course->task_names, words[0]) ||
        strings_contain(&course->task_names, words[1]))
        return true;
    return fail_input(error, "the student comes first here: `pargrade show %s %s`",
                      text_shown(&call->arena, words[1]), text_shown(&call->arena, words[0]));
}

static bool run(Status *status, Call *call, Error *error) {
    const Course *course;
    SCOPED(viewer_dispose) Viewer viewer = {.call = call, .terminal = terminal_of(stdout)};
    GradedTasks graded = {0};
    Strings names = {call->operands.items + 1, call->operands.count - 1, 0}, ids = {0};
    const char *id = call->operands.items[0];
    if (!open_course(&course, call, false, error) || !check_order(call, course, error) ||
        !open_graded_tasks(&graded, &viewer.store, call, course, &names, error))
        return false;
    if (!graded.count)
        return fail_input(error,
                          "no task has been graded yet; run `pargrade grade TASK --roster FILE`");
    size_t shown = 0;
    VEC_EACH (one, &graded) {
        VEC_EACH (member, &one->class.members) {
            strings_add(&call->arena, &ids, member->id);
            if (!string_equal(member->id, id))
                continue;
            fputs(shown++ ? "\n" : "", stdout);
            if (!write_student(&viewer, one->task, &one->class, member, error))
                return false;
        }
    }
    *status = STATUS_DONE;
    return shown || fail_unknown_student(error, call, id, &ids);
}

const Command command_show = {
    .name = "show",
    .operands = "STUDENT [TASK...]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "show one student's feedback and history",
    .description =
        "Shows a student's stored result with its feedback, and every fetch, decision and\n"
        "earlier result. Without a TASK, does so for each task that has been graded.",
    .examples = "pargrade show 00123\n"
                "pargrade show 00123 derivative --files --show-hidden",
    .options = (const Option *const[]){&option_files, &option_show_hidden, NULL},
    .run = run,
};
