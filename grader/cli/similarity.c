#include "cli/common.h"

#include "app/similarity.h"
#include "base/shell.h"
#include "base/units.h"
#include "similarity/output.h"

static const Option option_output = {"--output", "-o", "FOLDER",
                                     "write pages there, with each pair side by side"};
static const Option option_json = {"--json", NULL, NULL, "print the ranking as JSON"};
static const Option option_top = {"--top", NULL, "N", "list at most N pairs (default: 25)"};
static const Option option_against = {"--against", NULL, "PATH",
                                      "also compare with this one answer; may be repeated"};
static const Option option_against_each = {"--against-each", NULL, "FOLDER",
                                           "also compare with each answer in it; may be repeated"};
static const Option option_ignore = {"--ignore", NULL, "PATH",
                                     "code that everybody may use; may be repeated"};
static const Option option_export = {"--export", NULL, "TOOL",
                                     "lay the hand-ins out for jplag, dolos or moss, in -o FOLDER"};

enum { DEFAULT_TOP = 25, MOST_TOP = 10000 };

static bool read_options(SimilarityOptions *out, Call *call, Error *error) {
    const char *given = call_value(call, &option_top);
    bool exports = call_value(call, &option_export);
    int64_t top = DEFAULT_TOP;
    if (given && (!parse_integer(&top, given) || top < 1 || top > MOST_TOP))
        return fail_input(error, "--top takes a number from 1 to %d, not \"%s\"", MOST_TOP, given);
    *out = (SimilarityOptions){call->operands.items[0],
                               call_values(call, &option_against),
                               call_values(call, &option_against_each),
                               call_values(call, &option_ignore),
                               call_value(call, &option_output),
                               (size_t)top,
                               call_value(call, &option_json),
                               false};
    if (out->folder ? !out->folder[0] : exports)
        return fail_input(error, "say where the files go, with -o FOLDER");
    return !exports || !(given || out->as_json) ||
           fail_input(error, "--export ranks nothing, so it takes neither --top nor --json");
}

static bool lay_out(Ending *ending, Call *call, const SimilarityOptions *options, Error *error) {
    Tool tool;
    LaidOut laid_out;
    if (!tool_named(&tool, call_value(call, &option_export), error) ||
        !app_lay_out_for_tool(&laid_out, &call->caller, options, tool, error))
        return false;
    say("cd -- %s && %s", shell_word(&call->arena, options->folder), laid_out.command);
    *ending = laid_out.ending;
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    Terminal terminal = terminal_of(stdout);
    SimilarityOptions options;
    Ranked ranked;
    if (!read_options(&options, call, error))
        return false;
    if (call_value(call, &option_export))
        return lay_out(ending, call, &options, error);
    if (!app_rank_similarity(&ranked, &call->caller, &options, error))
        return false;
    if (ranked.json)
        puts(ranked.json);
    else
        ranking_write_table(&terminal, &ranked.ranking);
    if (!ranked.json && ranked.index)
        say("side by side, for staff: %s", ranked.index);
    *ending = ranked.ending;
    return true;
}

const Command command_similarity = {
    .name = "similarity",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "rank the pairs of hand-ins that are most alike",
    .description =
        "Compares the hand-ins of the last `grade` by their tokens, without the starter and what\n"
        "most of the class shares. The ranking is evidence for a person to weigh. It runs\n"
        "nothing, sends nothing and changes no grade.",
    .examples = "pargrade similarity derivative\n"
                "pargrade similarity derivative -o similar --against-each ~/last-year\n"
                "pargrade similarity derivative --export jplag -o for-jplag",
    .options = (const Option *const[]){&option_output, &option_json, &option_top, &option_against,
                                       &option_against_each, &option_ignore, &option_export, NULL},
    .run = run,
};
