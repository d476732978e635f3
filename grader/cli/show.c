#include "cli/common.h"

#include "base/text.h"
#include "cli/class_summary.h"
#include "reports/decision_text.h"
#include "reports/feedback.h"

static const Option option_files = {"--files", NULL, NULL,
                                    "also list the files of the hand-in that was graded"};

enum { MESSAGE_WIDTH = 160 };

static const char *describe_fetch(Arena *arena, const Course *course, const Event *event) {
    const FetchRecord *fetch = &event->fetch;
    Buf text = {0};
    if (fetch->commit)
        buf_format(&text, "saw commit %.10s, dated %s, in %s", fetch->commit,
                   course_format_time(arena, course, fetch->commit_time), fetch->location);
    else if (fetch->snapshot)
        buf_format(&text, "saw snapshot %.10s in %s", fetch->snapshot, fetch->location);
    else
        buf_format(&text, "fetch %s: %s", fetch_outcome_name(fetch->outcome),
                   terminal_fit(arena, fetch->message, MESSAGE_WIDTH));
    if (fetch->handed_in)
        buf_format(&text, ", handed in %s", course_format_time(arena, course, fetch->handed_in));
    if (fetch->marked == MARKED_LATE)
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
        return event->picked ? arena_format(arena, "%s picked %s", event->user,
                                            text_shown(arena, event->picked))
                             : arena_format(arena, "%s took the pick back", event->user);
    if (!event->work)
        return arena_format(arena, "%s graded; the record is damaged", event->user);
    Grade grade = grade_of_work(event->work);
    return arena_format(arena, "%s graded: %s", event->user, standing_text(arena, &grade));
}

static void write_record(Arena *arena, const StudentRecord *record) {
    Terminal terminal = terminal_of(stdout);
    const Grade *grade = &record->grade;
    terminal_write(
        &terminal, TONE_HEADING,
        arena_format(arena, "%s: %s  %s\n\n", grade->tests.task, grade->id, grade->name));
    feedback_write(&terminal, grade);
    feedback_write_notes(&terminal, grade);

    terminal_write(&terminal, TONE_HEADING, "\nhistory\n");
    VEC_EACH (event, &record->history)
        terminal_write_block(&terminal, "  ",
                             arena_format(arena, "%s  %s%s%s",
                                          course_format_time(arena, record->course, event->time),
                                          describe(arena, record->course, event),
                                          event->reason ? "; reason: " : "",
                                          event->reason ? text_shown(arena, event->reason) : ""));
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    ShowOptions options = {call->operands, call_value(call, &option_files),
                           read_audience(call, NULL)};
    StudentRecords records;
    if (!app_show(&records, &call->caller, &options, error))
        return false;
    VEC_EACH (record, &records) {
        fputs(record > records.items ? "\n" : "", stdout);
        write_record(&call->arena, record);
        if (options.files)
            write_file_list("", &record->files);
    }
    return true;
}

const Command command_show = {
    .name = "show",
    .operands = "STUDENT [TASK...]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "show one student's feedback and history",
    .description =
        "Shows a student's stored result with its feedback, and every fetch, decision and\n"
        "earlier result. Without a TASK, does so for each task that has been graded.\n"
        "The task may also come first. STUDENT is an id, a login, or a name that only one has.",
    .examples = "pargrade show 00123\n"
                "pargrade show derivative 00123 --files --show-hidden",
    .options = (const Option *const[]){&option_files, &option_show_hidden, NULL},
    .run = run,
};
