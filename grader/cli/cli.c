#include "cli/arguments.h"
#include "reports/terminal.h"

#include <signal.h>

static bool dispatch(Status *status, Call *call, char **words, Error *error) {
    if (!arguments_parse(call, words, error))
        return false;
    bool help = call_value(call, &option_help);
    if (call_value(call, &option_version))
        puts("pargrade " PARGRADE_VERSION);
    else if (call->command && help)
        help_write_command(call->command);
    else if (call->command)
        return call->command->run(status, call, error);
    else
        help_write_overview();
    if (!call->command && !help && !call_value(call, &option_version))
        *status = STATUS_BAD_INPUT;
    return true;
}

int cli_run(int argc, char **argv) {
    Call call = {0};
    SCOPED(error_dispose) Error error = {0};
    Status status = STATUS_DONE;
    bool done = dispatch(&status, &call, argc ? argv + 1 : argv, &error);
    if (done && (fflush(stdout) != 0 || ferror(stdout)))
        done = fail_errno(&error, "cannot write the output");
    if (!done) {
        Terminal terminal = terminal_of(stderr);
        terminal_write(&terminal, TONE_BAD, "pargrade: ");
        terminal_write_block(&terminal, "", error_text(&error));
        status = error.kind == ERROR_INPUT ? STATUS_BAD_INPUT : STATUS_INCOMPLETE;
    }
    arena_dispose(&call.arena);
    // Ending by the signal tells a calling script to stop too.
    if (call.interruption && signal(call.interruption, SIG_DFL) != SIG_ERR)
        raise(call.interruption);
    return (int)status;
}
