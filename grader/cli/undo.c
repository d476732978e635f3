#include "cli/deciding.h"

#include "base/text.h"
#include "base/units.h"
#include "grades/decision_text.h"

static void list(Desk *desk, const Decisions *decisions) {
    Arena *arena = &desk->call->arena;
    const Course *course = desk->task->course;
    VEC_EACH (decision, decisions)
        printf("%s  %s: %s\n", course_format_time(arena, course, decision->time),
               text_shown(arena, decision->student), decision_text(arena, course, decision));
    if (!decisions->count)
        printf("Staff have decided nothing about %s.\n", desk->task->name);
}

static bool queue_undoing(Desk *desk, Decisions *decisions, const char *text, Error *error) {
    int64_t number = 0;
    bool is_number = parse_integer(&number, text + (text[0] == '#'));
    VEC_EACH (decision, decisions) {
        if (!is_number || decision->number != number)
            continue;
        if (decision->undone || decision->kind == DECISION_UNDO)
            return fail_input(error, "%s %s; make the decision again if it should hold", text,
                              decision->undone ? "was taken back already" : "took another back");
        decision->undone = true;
        desk_queue(
            desk,
            (Decision){.student = decision->student, .kind = DECISION_UNDO, .undoes = number});
        return true;
    }
    return fail_input(error, "%s has no decision \"%s\"; `pargrade undo %s` lists them",
                      desk->task->name, text_shown(&desk->call->arena, text), desk->task->name);
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(desk_dispose) Desk desk = {0};
    Decisions decisions;
    if (!desk_open(&desk, call, false, error) ||
        !decisions_of(&decisions, &call->arena, &desk.store, desk.task->name, NULL, error))
        return false;
    if (call->operands.count == 1)
        list(&desk, &decisions);
    for (size_t i = 1; i < call->operands.count; i++)
        if (!queue_undoing(&desk, &decisions, call->operands.items[i], error))
            return false;
    return !desk.queued.count || desk_record(status, &desk, error);
}

const Command command_undo = {
    .name = "undo",
    .operands = "TASK [NUMBER...]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "take staff's decisions back, or list them",
    .description =
        "Takes back an extension, excusal, adjustment, mark, fix or date. It stays in the\n"
        "history. Without a NUMBER, lists the task's decisions with their numbers.",
    .examples = "pargrade undo derivative\n"
                "pargrade undo derivative 12 --why 'wrong student'",
    .options = (const Option *const[]){&option_why, &option_who, NULL},
    .run = run,
};
