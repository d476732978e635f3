#include "cli/arguments.h"
#include "reports/terminal.h"

#include <signal.h>

enum { STATUS_DONE, STATUS_FAILURE, STATUS_BAD_INPUT, STATUS_INCOMPLETE };

static void write_notice(const char *text, void *call) {
    (void)call;
    SCOPED(string_dispose) char *line = xformat("pargrade: %s", text);
    Terminal terminal = terminal_of(stderr);
    terminal_write_block(&terminal, "", line);
}

static void write_event(const char *line, void *call) {
    (void)call;
    puts(line);
    fflush(stdout);
}

static void show_activity(const char *name, void *context) {
    Call *call = context;
    progress_line_dispose(&call->progress);
    if (name)
        call->progress = progress_line_start(stderr, name);
}

static void show_progress(const Progress *progress, void *call) {
    progress_line_update(&((Call *)call)->progress, progress->done, progress->total,
                         progress->jobs > 0);
}

static bool run_command(int *status, Call *call, Error *error) {
    static const int statuses[] = {[ENDED_WELL] = STATUS_DONE,
                                   [ENDED_IN_FAILURE] = STATUS_FAILURE,
                                   [ENDED_INCOMPLETE] = STATUS_INCOMPLETE};
    Ending ending = ENDED_WELL;
    call->caller =
        (Caller){.arena = &call->arena,
                 .course = call_value(call, &option_course),
                 .notices = {write_notice, write_event, show_activity, show_progress, call}};
    bool done = call->command->run(&ending, call, error);
    *status = statuses[ending];
    return done;
}

static bool dispatch(int *status, Call *call, char **words, Error *error) {
    if (!arguments_parse(call, words, error))
        return false;
    bool help = call_value(call, &option_help);
    if (call_value(call, &option_version))
        puts("pargrade " PARGRADE_VERSION);
    else if (call->command && help)
        help_write_command(call->command);
    else if (call->command)
        return run_command(status, call, error);
    else
        help_write_overview();
    if (!call->command && !help && !call_value(call, &option_version))
        *status = STATUS_BAD_INPUT;
    return true;
}

int cli_run(int argc, char **argv) {
    Call call = {0};
    SCOPED(error_dispose) Error error = {0};
    int status = STATUS_DONE;
    bool done = dispatch(&status, &call, argc ? argv + 1 : argv, &error);
    if (done && (fflush(stdout) != 0 || ferror(stdout)))
        done = fail_errno(&error, "cannot write the output");
    if (!done) {
        Terminal terminal = terminal_of(stderr);
        terminal_write(&terminal, TONE_BAD, "pargrade: ");
        terminal_write_block(&terminal, "", error_text(&error));
        status = error.kind == ERROR_SYSTEM ? STATUS_INCOMPLETE : STATUS_BAD_INPUT;
    }
    arena_dispose(&call.arena);
    // Ending by the signal tells a calling script to stop too.
    if (call.caller.interruption && signal(call.caller.interruption, SIG_DFL) != SIG_ERR)
        raise(call.caller.interruption);
    return status;
}
