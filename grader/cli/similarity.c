#include "cli/graded.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/text.h"
#include "pages/report.h"
#include "similarity/output.h"
#include "similarity/tools.h"
#include "source/upload.h"

enum { DEFAULT_TOP = 25, MOST_TOP = 10000 };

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

typedef struct {
    const char *folder;
    int64_t top;
    bool exports;
    Tool tool;
} Wishes;

static bool read_wishes(Wishes *out, const Call *call, Error *error) {
    const char *top = call_value(call, &option_top), *tool = call_value(call, &option_export);
    *out = (Wishes){call_value(call, &option_output), DEFAULT_TOP, .exports = tool != NULL};
    if (top && (!parse_integer(&out->top, top) || out->top < 1 || out->top > MOST_TOP))
        return fail_input(error, "--top takes a number from 1 to %d, not \"%s\"", MOST_TOP, top);
    if (out->folder ? !out->folder[0] : out->exports)
        return fail_input(error, "say where the files go, with -o FOLDER");
    if (tool && (top || call_value(call, &option_json)))
        return fail_input(error, "--export ranks nothing, so it takes neither --top nor --json");
    return !tool || tool_named(&out->tool, tool, error);
}

static bool find_path(const char **out, Call *call, const Task *task, const Option *option,
                      const char *given, Error *error) {
    *out = find_given_path(call, task->course, given);
    return (given[0] && fs_exists(*out)) ||
           fail_input(error, "%s \"%s\": there is no such file or folder", option->name, given);
}

static bool add_given(Corpus *corpus, Call *call, Error *error) {
    Strings paths = call_values(call, &option_ignore);
    VEC_EACH (path, &paths)
        if (!find_path(path, call, corpus->task, &option_ignore, *path, error))
            return false;
    return corpus_add_given(corpus, &paths, error);
}

static bool add_one(Corpus *corpus, Call *call, const Store *store, const char *given,
                    Error *error) {
    const char *path;
    if (!find_path(&path, call, corpus->task, &option_against, given, error) ||
        !corpus_add_outsider(corpus, store, path, given, error))
        return false;
    const OwnWork *work = &corpus->works.items[corpus->works.count - 1];
    if (work->state == WORK_NO_ANSWER)
        return fail_input(error,
                          "--against %s: it holds no %s, or several; name the file, or use "
                          "--against-each for a folder of hand-ins",
                          given, corpus->task->submit.items[0].name);
    return work->state != WORK_UNREADABLE ||
           fail_input(error, "--against %s: %s", given, work->problem);
}

static bool add_each(Corpus *corpus, Call *call, const Store *store, const char *given,
                     Error *error) {
    Arena *arena = &call->arena;
    const char *folder;
    Strings names = {0};
    size_t before = corpus->works.count;
    if (!find_path(&folder, call, corpus->task, &option_against_each, given, error) ||
        (fs_is_folder(folder) && !fs_list(&names, arena, folder, error)))
        return false;
    VEC_EACH (name, &names)
        if (**name != '.' && !upload_is_litter(*name) &&
            !corpus_add_outsider(corpus, store, path_join(arena, folder, *name),
                                 path_join(arena, given, *name), error))
            return false;
    return corpus->works.count > before ||
           fail_input(error,
                      "--against-each %s: it is not a folder with hand-ins in it; use --against "
                      "for one answer",
                      given);
}

static bool add_outsiders(Corpus *corpus, Call *call, const Store *store, Error *error) {
    Strings ones = call_values(call, &option_against);
    Strings folders = call_values(call, &option_against_each);
    VEC_EACH (given, &ones)
        if (!add_one(corpus, call, store, *given, error))
            return false;
    VEC_EACH (given, &folders)
        if (!add_each(corpus, call, store, *given, error))
            return false;
    return true;
}

static bool write_export(const Corpus *corpus, const Wishes *wishes, Error *error) {
    Arena *arena = corpus->arena;
    Terminal terminal = terminal_of(stdout);
    ToolExport export;
    if (!tool_export(&export, corpus, wishes->tool, wishes->folder, error))
        return false;
    VEC_EACH (work, &corpus->works) {
        const char *caveat = work_caveat(arena, work);
        if (caveat)
            remark("%s: %s", text_shown(arena, work->id), caveat);
    }
    remark("wrote %zu hand-in%s, and sent nothing anywhere; this compares them%s", export.hand_ins,
           text_plural(export.hand_ins),
           wishes->tool == TOOL_MOSS ? ", and uploads them to the MOSS server:" : ":");
    terminal_write_block(
        &terminal, "",
        arena_format(arena, "cd -- %s && %s", shell_word(arena, wishes->folder), export.command));
    return true;
}

static bool print_json(const Ranking *ranking, Error *error) {
    SCOPED(json_dispose) json_t *document = NULL;
    SCOPED(buf_dispose) Buf text = {0};
    if (!ranking_to_json(&document, ranking, error))
        return false;
    json_write(&text, document, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    puts(buf_text(&text));
    return true;
}

static bool write_ranking(Corpus *corpus, const Call *call, const Wishes *wishes, Error *error) {
    Ranking ranking = ranking_make(corpus, (size_t)wishes->top);
    Terminal terminal = terminal_of(stdout);
    if (wishes->folder && !ranking_write_pages(&ranking, wishes->folder, error))
        return false;
    if (call_value(call, &option_json))
        return print_json(&ranking, error);
    ranking_write_table(&terminal, &ranking);
    if (wishes->folder)
        terminal_write_block(&terminal, "",
                             arena_format(corpus->arena, "side by side, for staff: %s",
                                          path_join(corpus->arena, wishes->folder, REPORT_INDEX)));
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(store_dispose) Store store = {0};
    SCOPED(corpus_dispose) Corpus corpus = {.arena = &call->arena};
    Wishes wishes;
    Class class;
    if (!read_wishes(&wishes, call, error) || !open_task(&corpus.task, call, false, error) ||
        !open_graded_class(&store, &class, call, corpus.task, error) ||
        !add_given(&corpus, call, error) || !corpus_add_class(&corpus, &store, &class, error) ||
        !add_outsiders(&corpus, call, &store, error))
        return false;
    *status = STATUS_DONE;
    VEC_EACH (work, &corpus.works)
        if (work->state == WORK_UNREADABLE)
            *status = STATUS_INCOMPLETE;
    return wishes.exports ? write_export(&corpus, &wishes, error)
                          : write_ranking(&corpus, call, &wishes, error);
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
