// What several commands share. Private to this folder.
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include "base/json.h"
#include "cli/arguments.h"
#include "reports/export.h"
#include "reports/terminal.h"

extern const Option option_jobs, option_no_sandbox, option_no_shortcuts, option_emulate,
    option_show_hidden, option_roster, option_executor;
extern const Choices executor_choices;

bool read_run_options(RunOptions *out, Call *call, Error *error);
bool read_executor(ExecutorChoice *out, Call *call, Error *error);
// Who reads what the call prints in that format, which may be NULL.
Audience read_audience(const Call *call, const ExportFormat *format);
// `known` is NULL-ended.
bool check_format(Call *call, const char *name, const char *const *known, Error *error);

// Whole lines on standard output. Untrusted text may be passed as it is.
void say(const char *format, ...) PRINTF_LIKE(1, 2);
// Takes the value over.
void print_json(json_t *value);

#endif
