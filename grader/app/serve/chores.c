#include "app/serve/chores.h"

#include "app/class/fingerprint.h"
#include "app/grade.h"
#include "app/serve/feedback.h"
#include "app/serve/replays.h"
#include "app/serve/wake.h"
#include "app/similarity.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/path.h"
#include "store/store.h"

static const char *const kind_names[CHORE_KIND_COUNT] = {"replay",     "preview", "regrade",
                                                         "similarity", "zip",     "push"};

const char *chores_folder(Arena *arena, const Course *course, const char *task) {
    return arena_format(arena, "%s/chores/%s", store_folder_of(arena, course->root), task);
}

const char *chores_zip_path(Arena *arena, const Course *course, const char *task) {
    return path_join(arena, chores_folder(arena, course, task), "feedback.zip");
}

static const char *path_of(Arena *arena, const Course *course, const char *task, ChoreKind kind,
                           bool is_waiting) {
    return arena_format(arena, "%s/%s.%s", chores_folder(arena, course, task), kind_names[kind],
                        is_waiting ? "asked" : "done");
}

const char *chores_files_stamp(Arena *arena, const Course *course, const char *task) {
    Hasher hasher = hasher_start();
    fingerprint_task(&hasher, course->root, task);
    fingerprint_class(&hasher, course->root, NULL, NULL, NULL);
    Digest stamp = hasher_finish(&hasher);
    return arena_strdup(arena, stamp.hex);
}

static bool write_chore(const char *path, const Chore *chore, Error *error) {
    SCOPED(json_dispose) json_t *record = json_object();
    SCOPED(buf_dispose) Buf text = {0};
    json_put_integer(record, "time", clock_unix_time());
    json_put_text(record, "user", chore->user);
    json_put_text(record, "reason", chore->reason);
    json_put_text(record, "stamp", chore->stamp);
    json_put_text(record, "fault", chore->fault);
    json_put_bool(record, "on_top", chore->on_top);
    json_put_bool(record, "in_public", chore->in_public);
    json_put_integer(record, "sent", (int64_t)chore->sent);
    VEC_EACH (line, &chore->left_out)
        json_array_append_new(json_put_array(record, "left_out"), json_text(*line));
    for (const Change *each = chore->changes.students;
         each && each < chore->changes.students + chore->changes.count; each++)
        json_array_append_new(json_put_array(record, "changes"),
                              json_pack("{sisosososo}", "kind", (int)each->kind, "id",
                                        json_text(each->id), "name", json_text(each->name),
                                        "before", json_text(each->before), "after",
                                        json_text(each->after)));
    json_write(&text, record, JSON_COMPACT);
    return fs_write(path, buf_bytes(&text), 0600, error);
}

bool chores_ask(const Course *course, const char *task, ChoreKind kind, const Chore *chore,
                Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *path = path_of(&arena, course, task, kind, true);
    if (!fs_exists(path) && !write_chore(path, chore, error))
        return false;
    wake_supervisor();
    return true;
}

static const char *text_at(Arena *arena, const json_t *record, const char *key) {
    const char *text = json_get_text(record, key);
    return text ? arena_strdup(arena, text) : NULL;
}

static Changes read_changes(Arena *arena, const json_t *list) {
    Changes changes = changes_start(arena, json_array_size(list));
    for (size_t i = 0; i < changes.count; i++) {
        const json_t *each = json_array_get(list, i);
        changes.students[i] =
            (Change){.kind = (ChangeKind)((size_t)json_get_integer(each, "kind") % CHANGE_COUNT),
                     .id = text_at(arena, each, "id"),
                     .name = text_at(arena, each, "name"),
                     .before = text_at(arena, each, "before"),
                     .after = text_at(arena, each, "after")};
    }
    return changes;
}

static Strings read_texts(Arena *arena, const json_t *list) {
    Strings texts = {0};
    for (size_t i = 0; json_is_string(json_array_get(list, i)); i++)
        strings_add(arena, &texts, json_string_value(json_array_get(list, i)));
    return texts;
}

Chore chores_read(Arena *arena, const Course *course, const char *task, ChoreKind kind) {
    SCOPED(json_dispose)
    json_t *record = json_load_file(path_of(arena, course, task, kind, true), 0, NULL);
    bool is_waiting = record;
    if (!is_waiting)
        record = json_load_file(path_of(arena, course, task, kind, false), 0, NULL);
    return (Chore){.is_waiting = is_waiting,
                   .time = json_get_integer(record, "time"),
                   .user = text_at(arena, record, "user"),
                   .reason = text_at(arena, record, "reason"),
                   .stamp = text_at(arena, record, "stamp"),
                   .fault = text_at(arena, record, "fault"),
                   .changes = read_changes(arena, json_object_get(record, "changes")),
                   .on_top = json_get_bool(record, "on_top"),
                   .in_public = json_get_bool(record, "in_public"),
                   .sent = (size_t)json_get_integer(record, "sent"),
                   .left_out = read_texts(arena, json_object_get(record, "left_out"))};
}

bool chores_are_waiting(const Course *course) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (task, &course->task_names)
        for (ChoreKind kind = 0; kind < CHORE_KIND_COUNT; kind++)
            if (fs_exists(path_of(&arena, course, *task, kind, true)))
                return true;
    return false;
}

static bool compare(Caller *caller, const Course *course, const char *task, Error *error) {
    SimilarityOptions options = {.task = task,
                                 .folder = chores_folder(caller->arena, course, task),
                                 .top = PAIRS_ON_SITE,
                                 .as_parts = true};
    return app_rank_similarity(&(Ranked){0}, caller, &options, error);
}

static bool perform(Chore *chore, Caller *caller, const Course *course, const char *task,
                    ChoreKind kind, const ServeOptions *serve, Error *error) {
    GradeOptions options = {.task = task,
                            .reason = chore->reason,
                            .no_fetch = true,
                            .executor = serve->executor,
                            .run = serve->run};
    const char *previewed = chore->stamp;
    chore->stamp = chores_files_stamp(caller->arena, course, task);
    if (kind == CHORE_REPLAY)
        return replays_run_next(caller, &serve->run, error);
    if (kind == CHORE_ZIP || kind == CHORE_PUSH)
        return feedback_send(
            chore, caller, task,
            kind == CHORE_ZIP ? chores_zip_path(caller->arena, course, task) : NULL, error);
    if (kind == CHORE_SIMILARITY)
        return compare(caller, course, task, error);
    if (kind == CHORE_PREVIEW)
        return app_preview_grades(&chore->changes, caller, &options, error);
    if (!string_equal(previewed, chore->stamp))
        return fail_input(error, PREVIEW_IS_OLD);
    fs_remove_tree(path_of(caller->arena, course, task, CHORE_PREVIEW, false));
    return app_grade(&(ClassSummary){0}, caller, &options, error);
}

// Whoever asked for one meanwhile found the file there, and left it at that.
static bool ask_for_next_replay(const Course *course, const char *task, Error *error) {
    bool is_wanted;
    return replays_are_wanted(&is_wanted, course->root, error) &&
           (!is_wanted || chores_ask(course, task, CHORE_REPLAY, &(Chore){0}, error));
}

// One that is interrupted is still waiting when the next process starts.
static bool do_one(Caller *parent, const Course *course, const char *task, ChoreKind kind,
                   const ServeOptions *options, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error fault = {0};
    const char *asked = path_of(&arena, course, task, kind, true);
    Chore chore = chores_read(&arena, course, task, kind);
    Caller caller = {.arena = &arena, .course = course->root, .name = chore.user};
    if (chore.is_waiting && !perform(&chore, &caller, course, task, kind, options, &fault))
        chore.fault = error_text(&fault);
    parent->interruption = caller.interruption;
    if (!chore.is_waiting || caller.interruption)
        return true;
    if (!write_chore(path_of(&arena, course, task, kind, false), &chore, error))
        return false;
    fs_remove_tree(asked);
    return kind != CHORE_REPLAY || ask_for_next_replay(course, task, error);
}

bool chores_do(Caller *caller, const Course *course, const ServeOptions *options, Error *error) {
    VEC_EACH (task, &course->task_names)
        for (ChoreKind kind = 0; kind < CHORE_KIND_COUNT && !caller->interruption; kind++)
            if (!do_one(caller, course, *task, kind, options, error))
                return false;
    return true;
}
