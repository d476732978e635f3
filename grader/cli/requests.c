#include "cli/common.h"

#include "app/requests.h"
#include "cli/decisions.h"
#include "reports/terminal.h"

static const Option option_close = {"--close", NULL, NULL,
                                    "this is the last word; the student cannot reply"};

static void write_thread(Arena *arena, const Course *course, const Request *request) {
    Terminal terminal = terminal_of(stdout);
    VEC_EACH (post, &request->posts) {
        say("\n%s  %s%s", course_format_time(arena, course, post->time),
            post->author ? post->author : request->student,
            post->kind == POST_REPLAY ? " asked for a replay" : "");
        terminal_write_block(&terminal, "  ", post->text ? post->text : "It has not run yet.");
    }
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *const *words = call->operands.items;
    Answer answer = {decision_options(call).task, words[1], words[1] ? words[2] : NULL,
                     call_value(call, &option_close)};
    RequestList list;
    if (answer.closes && !answer.text)
        return fail_input(error, "--close goes with the NUMBER and the TEXT of an answer");
    if ((answer.text && !app_answer(&call->caller, &answer, error)) ||
        !app_list_requests(&list, &call->caller, answer.task, answer.number, error))
        return false;
    VEC_EACH (request, &list.requests) {
        say("#%lld  %-8s  %s: %s", (long long)request->number, request_state_name(request->state),
            request->student, request->about);
        if (answer.number)
            write_thread(&call->arena, list.course, request);
    }
    if (!list.requests.count)
        puts("No student has asked for a regrade.");
    return true;
}

const Command command_requests = {
    .name = "requests",
    .operands = "TASK [NUMBER [TEXT]]",
    .least = 1,
    .most = 3,
    .summary = "list, read and answer students' regrade requests",
    .description = "Students ask on the site, after the release. An answer changes no grade.",
    .examples = "pargrade requests derivative\n"
                "pargrade requests derivative 3\n"
                "pargrade requests derivative 3 'You are right; the point is back.' --close",
    .options = (const Option *const[]){&option_close, &option_who, NULL},
    .run = run,
};
