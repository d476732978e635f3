#include "app/similarity.h"

#include "app/class/graded.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "pages/report_folder.h"
#include "similarity/output.h"
#include "source/fetch.h"
#include "source/upload.h"

static bool find_path(const char **out, const Action *action, const char *option, const char *given,
                      Error *error) {
    *out = action_find_path(action, given);
    return (given[0] && fs_exists(*out)) ||
           fail_input(error, "%s \"%s\": there is no such file or folder", option, given);
}

static bool add_given(Corpus *corpus, const Action *action, const Strings *ignored, Error *error) {
    Strings paths = {0};
    VEC_EACH (given, ignored)
        if (!find_path(VEC_ADD(action->arena, &paths), action, "--ignore", *given, error))
            return false;
    return corpus_add_given(corpus, &paths, error);
}

static bool add_class(Corpus *corpus, const GradedTask *graded, Error *error) {
    VEC_EACH (member, &graded->class.members) {
        SCOPED(arena_dispose) Arena arena = {0};
        Grade grade;
        if (!graded_grade(&grade, &arena, graded, member, error))
            return false;
        corpus_add_member(corpus, graded->store->objects, member, &grade.receipt);
    }
    return true;
}

// A folder, an archive or a file as one hand-in. The action's scratch folder is open.
static const OwnWork *add_outsider(Corpus *corpus, const Action *action, const char *path,
                                   const char *id) {
    // An absolute path is never taken for a URL.
    FetchRequest request = {.location = path_resolve(action->arena, path),
                            .objects = path_join(action->arena, action->scratch.path, "objects"),
                            .scratch = action->scratch.path,
                            .prefer_work_tree = true};
    Fetch fetch = request.location
                      ? source_fetch(action->arena, &request)
                      : (Fetch){FETCH_FAILED, .message = "it is a link that leads nowhere"};
    WorkState state = fetch.outcome == FETCH_OK      ? WORK_COMPARED
                      : fetch.outcome == FETCH_EMPTY ? WORK_NO_ANSWER
                                                     : WORK_UNREADABLE;
    return corpus_add_outsider(corpus, (OwnWork){.id = id,
                                                 .name = "",
                                                 .objects = request.objects,
                                                 .snapshot = fetch.snapshot,
                                                 .state = state,
                                                 .problem = fetch.message});
}

static bool add_one(Corpus *corpus, Action *action, const char *given, Error *error) {
    const char *path;
    if (!find_path(&path, action, "--against", given, error) || !action_open_scratch(action, error))
        return false;
    const OwnWork *work = add_outsider(corpus, action, path, given);
    if (work->state == WORK_NO_ANSWER)
        return fail_input(error,
                          "--against %s: it holds no %s, or several; name the file, or use "
                          "--against-each for a folder of hand-ins",
                          given, corpus->task->submit.items[0].name);
    return work->state != WORK_UNREADABLE ||
           fail_input(error, "--against %s: %s", given, work->problem);
}

static bool add_each(Corpus *corpus, Action *action, const char *given, Error *error) {
    Arena *arena = action->arena;
    const char *folder;
    Strings names = {0};
    size_t before = corpus->works.count;
    if (!find_path(&folder, action, "--against-each", given, error) ||
        (fs_is_folder(folder) && !fs_list(&names, arena, folder, error)) ||
        !action_open_scratch(action, error))
        return false;
    VEC_EACH (name, &names)
        if (**name != '.' && !upload_is_litter(*name))
            add_outsider(corpus, action, path_join(arena, folder, *name),
                         path_join(arena, given, *name));
    return corpus->works.count > before ||
           fail_input(error,
                      "--against-each %s: it is not a folder with hand-ins in it; use --against "
                      "for one answer",
                      given);
}

static bool gather(Corpus **out, Action *action, const SimilarityOptions *options, Error *error) {
    Corpus *corpus = *out = arena_alloc(action->arena, sizeof *corpus);
    GradedTask graded;
    if (!graded_task_open(&graded, action, options->task, error))
        return false;
    *corpus = (Corpus){.arena = action->arena, .task = action->task};
    if (!add_given(corpus, action, &options->ignored, error) || !add_class(corpus, &graded, error))
        return false;
    VEC_EACH (given, &options->against)
        if (!add_one(corpus, action, *given, error))
            return false;
    VEC_EACH (given, &options->against_each)
        if (!add_each(corpus, action, *given, error))
            return false;
    return true;
}

static Ending ending_of(const Corpus *corpus) {
    VEC_EACH (work, &corpus->works)
        if (work->state == WORK_UNREADABLE)
            return ENDED_INCOMPLETE;
    return ENDED_WELL;
}

static bool add_json(Ranked *ranked, Arena *arena, Error *error) {
    SCOPED(json_dispose) json_t *document = NULL;
    Buf text = {0};
    if (!ranking_to_json(&document, &ranked->ranking, error))
        return false;
    json_write(&text, document, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    ranked->json = buf_finish(&text, arena);
    return true;
}

bool app_rank_similarity(Ranked *out, Caller *caller, const SimilarityOptions *options,
                         Error *error) {
    ACTION(action, caller);
    Corpus *corpus;
    if (!gather(&corpus, &action, options, error))
        return false;
    *out = (Ranked){
        .ending = ending_of(corpus),
        .ranking = ranking_make(corpus, options->top),
        .index = options->folder ? path_join(action.arena, options->folder, REPORT_INDEX) : NULL};
    return (!options->folder ||
            ranking_write_pages(&out->ranking, options->folder, options->as_parts, error)) &&
           (!options->as_json || add_json(out, action.arena, error));
}

bool app_lay_out_for_tool(LaidOut *out, Caller *caller, const SimilarityOptions *options, Tool tool,
                          Error *error) {
    ACTION(action, caller);
    Corpus *corpus;
    ToolExport export;
    if (!gather(&corpus, &action, options, error) ||
        !tool_export(&export, corpus, tool, options->folder, error))
        return false;
    VEC_EACH (work, &corpus->works) {
        const char *caveat = work_caveat(action.arena, work);
        if (caveat)
            notify(action.notices, "%s: %s", text_shown(action.arena, work->id), caveat);
    }
    notify(action.notices, "wrote %zu hand-in%s, and sent nothing anywhere; this compares them%s",
           export.hand_ins, text_plural(export.hand_ins),
           tool == TOOL_MOSS ? ", and uploads them to the MOSS server:" : ":");
    *out = (LaidOut){export.command, ending_of(corpus)};
    return true;
}
