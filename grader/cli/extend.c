#include "cli/deciding.h"

#include "base/clock.h"
#include "base/text.h"

static const Option option_until = {"--until", NULL, "DATE",
                                    "the new due time, in the course's zone"};
static const Option option_by = {"--by", NULL, "TIME",
                                 "how much later than the task's own: 2d, 12h, 1 week"};

static bool read_due_time(int64_t *out, Desk *desk, Error *error) {
    Arena *arena = &desk->call->arena;
    const Course *course = desk->task->course;
    const char *until = call_value(desk->call, &option_until);
    const char *by = call_value(desk->call, &option_by);
    int64_t due = course_schedule(course, desk->task->name)->due;
    Span span;
    if (!until == !by)
        return fail_input(error, "give either --until DATE or --by TIME");
    if (!due)
        return fail_input(error, "%s has no due time to extend; give it one in course.yaml",
                          desk->task->name);
    if (by && !span_parse(&span, by))
        return fail_input(error, "--by takes a time with its unit, such as 2d or 12h, not \"%s\"",
                          text_shown(arena, by));
    if (by)
        *out = span_end(course->timezone, due, span);
    else if (!desk_read_date(out, desk, until, error))
        return fail_within(error, "--until");
    return *out > due || fail_input(error, "%s is not after the task's own due time, %s",
                                    course_format_time(arena, course, *out),
                                    course_format_time(arena, course, due));
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(desk_dispose) Desk desk = {0};
    Decision decision = {.kind = DECISION_EXTENSION, .item = call_value(call, &option_by)};
    if (!desk_open(&desk, call, false, error) || !read_due_time(&decision.date, &desk, error))
        return false;
    for (size_t i = 1; i < call->operands.count; i++) {
        decision.student = call->operands.items[i];
        if (!desk_check_student(&desk, decision.student, error))
            return false;
        desk_queue(&desk, decision);
    }
    if (!desk_record(status, &desk, error))
        return false;
    if (decision.date > clock_unix_time())
        printf("Work counts from when it is collected, so `watch` must be running at that time, or "
               "`grade` just before it.\n");
    return true;
}

const Command command_extend = {
    .name = "extend",
    .operands = "TASK STUDENT...",
    .least = 2,
    .most = SIZE_MAX,
    .summary = "give students a later due time",
    .description =
        "Moves the due time, and the closing time with it, before or after the deadline.\n"
        "An extension for one member of a team holds for the whole team.",
    .examples = "pargrade extend derivative 00123 --by 2d --why 'ill'\n"
                "pargrade extend derivative 00123 00456 --until '2026-11-03 20:00' --why 'contest'",
    .options = (const Option *const[]){&option_until, &option_by, &option_why, &option_who, NULL},
    .run = run,
};
