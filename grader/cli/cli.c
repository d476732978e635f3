#include "cli/arguments.h"
#include "reports/terminal.h"

#include <signal.h>

static const Command *const commands[] = {
    &command_doctor,     &command_init,         &command_new,        &command_record,
    &command_import,     &command_test,         &command_verify,     &command_kit,
    &command_autograder, &command_grade,        &command_watch,      &command_status,
    &command_show,       &command_pick,         &command_extend,     &command_excuse,
    &command_adjust,     &command_mark,         &command_fix,        &command_redate,
    &command_undo,       &command_replay,       &command_archive,    &command_export,
    &command_report,     &command_slurm_worker, &command_slurm_rank, NULL};

static bool dispatch(Status *status, Call *call, char **words, Error *error) {
    if (!arguments_parse(call, commands, words, error))
        return false;
    bool help = call_value(call, &option_help);
    if (call_value(call, &option_version))
        puts("pargrade " PARGRADE_VERSION);
    else if (call->command && help)
        help_write_command(call->command);
    else if (call->command)
        return call->command->run(status, call, error);
    else
        help_write_overview(commands);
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
