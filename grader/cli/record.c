#include "cli/common.h"

#include "app/author.h"
#include "base/text.h"
#include <unistd.h>

static const Option option_only = {"--only", NULL, "TEST",
                                   "only the files of this test; may be repeated"};
static const Option option_yes = {"--yes", "-y", NULL, "write without asking"};

static void show_file(const ExpectedFile *file) {
    static const char *const words[] = {"matches", "new", "differs", "skipped", "refused"};
    static const Tone tones[] = {TONE_GOOD, TONE_PENDING, TONE_PENDING, TONE_PENDING, TONE_BAD};
    SCOPED(buf_dispose) Buf text = {0};
    Terminal terminal = terminal_of(stdout);
    terminal_write_cell(&terminal, tones[file->state], words[file->state], 7);
    say("%s%s", file->name, file->emulated ? " (emulated)" : "");
    if (!file->changes)
        return;
    buf_add_text(&text, file->changes);
    VEC_EACH (warning, &file->warnings)
        buf_format(&text, "warning: %s\n", *warning);
    terminal_write_block(&terminal, "    ", buf_text(&text));
}

static bool is_confirmed(const Call *call, size_t count) {
    char answer[16] = "";
    if (call_value(call, &option_yes))
        return true;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        printf("\nNothing was written. With --yes, %zu file%s would be.\n", count,
               text_plural(count));
        return false;
    }
    printf("\nWrite %zu file%s? [y/N] ", count, text_plural(count));
    fflush(stdout);
    if (fgets(answer, sizeof answer, stdin) && (answer[0] == 'y' || answer[0] == 'Y'))
        return true;
    puts("Nothing was written.");
    return false;
}

static bool run(Ending *ending, Call *call, Error *error) {
    RecordOptions options = {.task = call->operands.items[0],
                             .only = call_values(call, &option_only)};
    Recorded recorded;
    if (!read_run_options(&options.run, call, error) ||
        !app_record(&recorded, &call->caller, &options, error))
        return false;
    VEC_EACH (file, &recorded.files)
        show_file(file);
    VEC_EACH (skipped, &recorded.skipped)
        say("not run: %s", *skipped);
    *ending = ENDED_IN_FAILURE;
    if (recorded.objection)
        say("%s%s\nNothing was written.", recorded.files.count ? "\n" : "", recorded.objection);
    if (recorded.objection || (recorded.to_write && !is_confirmed(call, recorded.to_write)))
        return true;
    if (!app_write_recorded(&recorded, error))
        return false;
    if (recorded.to_write)
        printf("\nWrote %zu file%s.\n", recorded.to_write, text_plural(recorded.to_write));
    else
        puts(recorded.files.count ? "\nNothing to write."
                                  : "Nothing to record: no `table` or `text` names a file.");
    *ending = recorded.skipped.count ? ENDED_INCOMPLETE : ENDED_WELL;
    return true;
}

const Command command_record = {
    .name = "record",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "write a task's expected tables from what its reference prints",
    .description =
        "Runs the reference twice, and shows how the files that tests.yaml names under `table`\n"
        "and `text` would change. On a terminal it then asks; elsewhere it writes only with\n"
        "--yes. A file that still matches is left alone, and one that is absent is made.\n"
        "Exits with 1 if something differs and was not written.",
    .examples = "pargrade record max-pooling\n"
                "pargrade record max-pooling --only pool --yes",
    .options = (const Option *const[]){&option_only, &option_yes, &option_emulate, &option_jobs,
                                       &option_no_sandbox, NULL},
    .run = run,
};
