#include "kit/kit.h"

#include "base/fs.h"
#include "base/path.h"
#include "course/folder.h"
#include "course/kit.h"
#include "kit/nodes.h"
#include "kit/packing.h"
#include "kit/secrets.h"
#include "store/serving.h"

#define STATEMENT "STATEMENT.md"

const char *kit_place(const StudentKit *kit, const char *part, const char *name) {
    return arena_format(kit->draft.arena, KIT_COURSE "/%s/%s/%s", part, kit->task->name, name);
}

static bool has_path(const TaskFiles *files, const char *path) {
    VEC_EACH (file, files)
        if (string_equal(file->path, path))
            return true;
    return false;
}

static bool find_solution(StudentKit *kit, Error *error) {
    Arena *arena = kit->draft.arena;
    TaskFiles files = {0};
    if (kit->task->reference && !list_tidy_tree(&files, arena, kit->task->reference, error))
        return false;
    VEC_EACH (file, &files)
        if (!path_is_under(file->name, "wrong") &&
            (folder_name_is_header(file->name) || !has_path(&kit->task->library, file->path)))
            *VEC_ADD(arena, &kit->solution) = *file;
    return true;
}

static bool is_frame(const Task *task, const char *path) {
    VEC_EACH (file, &task->submit)
        if (string_equal(file->head, path) || string_equal(file->foot, path))
            return true;
    return false;
}

static bool is_named_by(const Task *task, const char *path) {
    return is_frame(task, path) || has_path(&task->supplied, path) ||
           has_path(&task->kit_library, path);
}

// scaffolds/ is public, but a link there may lead to what is not.
static bool check_is_public(const StudentKit *kit, const TaskFile *file, Error *error) {
    static const char *const secret[] = {"reference", "testcases", ".pargrade"};
    Arena *arena = kit->draft.arena;
    const Task *task = kit->task;
    const char *real = path_resolve(arena, file->path);
    for (size_t i = 0; real && !is_named_by(task, file->path) && i < COUNT_OF(secret); i++) {
        const char *folder = path_resolve(arena, path_join(arena, task->course->root, secret[i]));
        if (folder && path_is_under(real, folder))
            return fail_input(error,
                              "scaffolds/%s/%s leads into %s/, which is secret; remove the link, "
                              "or put a copy there if students may have it",
                              task->name, file->name, secret[i]);
    }
    return true;
}

static bool list_scaffold(TaskFiles *out, const StudentKit *kit, Error *error) {
    Arena *arena = kit->draft.arena;
    if (!list_tidy_tree(out, arena, task_folder(arena, kit->task, "scaffolds"), error))
        return false;
    VEC_EACH (file, &kit->task->supplied)
        if (!has_path(out, file->path))
            *VEC_ADD(arena, out) = *file;
    VEC_EACH (file, out)
        if (!check_is_public(kit, file, error))
            return false;
    return true;
}

// Beside the answer goes what is worth reading there, and cannot end up in the build by `also`.
static const char *name_beside_answer(const StudentKit *kit, const TaskFile *file) {
    const Task *task = kit->task;
    const char *starter = task->starter ? task->starter->path : NULL;
    const DraftFile *statement = draft_find(&kit->draft, kit_place(kit, "scaffolds", "README.md"));
    if (string_equal(file->path, starter))
        return task->submit.items[0].name;
    if (starter && path_is_under(file->path, starter))
        return file->path + strlen(starter) + 1;
    if (string_equal(file->name, "README.md"))
        return STATEMENT;
    bool linked = statement && bytes_contain(statement->content,
                                             arena_format(kit->draft.arena, "](%s", file->name));
    bool for_own_build = task->build.student_files && !string_equal(file->name, "task.yaml");
    return linked || for_own_build || is_frame(task, file->path) ||
                   has_path(&task->supplied, file->path)
               ? file->name
               : NULL;
}

static bool add_scaffold(StudentKit *kit, const TaskFiles *files, Error *error) {
    Draft *draft = &kit->draft;
    if (!draft_copy_all(draft, path_join(draft->arena, KIT_COURSE "/scaffolds", kit->task->name),
                        files, error))
        return false;
    VEC_EACH (file, files) {
        const char *name = name_beside_answer(kit, file);
        if (name && !draft_copy(draft, name, file->path, error))
            return false;
    }
    VEC_EACH (file, &kit->task->submit)
        if (!draft_find(draft, file->name))
            draft_put(draft, NULL, file->name, bytes_of(""));
    return true;
}

// The public sources take the secret ones' place in reference/, with the scaffold's headers.
static bool add_task_file(StudentKit *kit, const TaskFiles *scaffold, Error *error) {
    Arena *arena = kit->draft.arena;
    const Task *task = kit->task;
    const Node *root;
    if (!course_document(&root, arena, task->course,
                         arena_format(arena, "scaffolds/%s/task.yaml", task->name), error))
        return false;
    if (task->library.count && !task->kit_library.count)
        return fail_at(error, node_get(root, "library")->key,
                       "this library is secret, and no answer links without it; put sources that "
                       "students may have into scaffolds/%s/, and name them under kit_library",
                       task->name);
    VEC_EACH (file, scaffold) {
        bool is_header = task->library.count && folder_name_is_header(file->name) &&
                         !has_path(&task->supplied, file->path) &&
                         !(task->starter && path_is_under(file->path, task->starter->path));
        if ((is_header || has_path(&task->kit_library, file->path)) &&
            !draft_copy(&kit->draft, kit_place(kit, "reference", file->name), file->path, error))
            return false;
    }
    root = node_with(arena, root, "library", node_get(root, "kit_library"));
    root = node_with(arena, node_with(arena, root, "kit_library", NULL), "kit_checkers", NULL);
    return draft_put_yaml(&kit->draft, kit_place(kit, "scaffolds", "task.yaml"), root, error);
}

const char *kit_gap_points(const StudentKit *kit, const Gap *gap) {
    Arena *arena = kit->draft.arena;
    return gap->extra ? arena_format(arena, "%g extra points", gap->points)
                      : arena_format(arena, "%g of %g points", gap->points, kit->task->max_score);
}

static const char *describe_gaps(const StudentKit *kit) {
    Buf text = {0};
    if (kit->hidden_points > 0)
        buf_format(&text, "- Hidden tests (%g of %g points) are not in this kit.\n",
                   kit->hidden_points, kit->task->max_score);
    if (kit->hidden_extra_points > 0)
        buf_format(&text, "- Hidden tests for extra credit (%g points) are not in this kit.\n",
                   kit->hidden_extra_points);
    VEC_EACH (gap, &kit->gaps)
        buf_format(&text, "- `%s` (%s) %s: %s.\n", gap->test, kit_gap_points(kit, gap),
                   gap->runs ? "runs, but cannot pass here" : "is left out", gap->reason);
    buf_add_text(&text, text.size ? "" : "- Every test of the task is in this kit.\n");
    if (kit->rubric_points > 0)
        buf_format(&text, "- Staff mark up to %g more by hand, beside the tests' %g points.\n",
                   kit->rubric_points, kit->task->max_score);
    return buf_finish(&text, kit->draft.arena);
}

static const char *describe_site(const StudentKit *kit) {
    if (!kit->server)
        return "";
    return arena_format(
        kit->draft.arena,
        "To hand in at <%s>:\n\n"
        "    pargrade login               # once, with a token from your account's page\n"
        "    pargrade submit --trial      # runs the visible tests there, and does not count\n"
        "    pargrade submit              # hands in, and waits for the result\n\n",
        kit->server);
}

static bool add_guides(StudentKit *kit, Workflows workflows, Error *error) {
    Draft *draft = &kit->draft;
    Arena *arena = draft->arena;
    Buf answers = {0};
    Strings words = {0};
    VEC_EACH (file, &kit->task->submit)
        buf_format(&answers, "%s`%s`", answers.size ? ", " : "", file->name);
    strings_add_each(
        arena, &words, "@TITLE@", kit->task->title, "@ANSWERS@", buf_finish(&answers, arena),
        "@GAPS@", describe_gaps(kit), "@SITE@", describe_site(kit), "@STATEMENT@",
        draft_find(draft, STATEMENT) ? "Read [the statement](" STATEMENT "). " : "", (char *)NULL);
    const char *readme = draft_find(draft, "README.md") ? "TESTING.md" : "README.md";
    return draft_fill(draft, readme, "kit/README.md", &words, error) &&
           (!workflows.github ||
            draft_fill(draft, ".github/workflows/pargrade.yml", "kit/github.yml", &words, error)) &&
           (!workflows.gitlab ||
            draft_fill(draft, ".gitlab-ci.yml", "kit/gitlab.yml", &words, error)) &&
           (!(workflows.github || workflows.gitlab) ||
            draft_installer(draft, KIT_COURSE, kit->plan, error));
}

static void add_record(StudentKit *kit) {
    SCOPED(json_dispose) json_t *record = json_object();
    json_t *gaps = json_put_array(record, "gaps"), *files = json_object();
    json_put_text(record, "task", kit->task->name);
    if (kit->server)
        json_put_text(record, "server", kit->server);
    json_put_number(record, "hidden_points", kit->hidden_points);
    json_put_number(record, "rubric_points", kit->rubric_points);
    VEC_EACH (gap, &kit->gaps)
        json_array_append_new(gaps, json_pack("{sososfsbsb}", "test", json_text(gap->test),
                                              "reason", json_text(gap->reason), "points",
                                              gap->points, "runs", gap->runs, "extra", gap->extra));
    VEC_EACH (file, &kit->draft.files)
        if (!path_is_under(file->name, KIT_COURSE))
            json_put_text(files, file->name, digest_of(file->content).hex);
    json_object_set_new(record, "files", files);
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, record, JSON_INDENT(2));
    buf_end_line(&text);
    draft_put(&kit->draft, NULL, KIT_COURSE "/" KIT_RECORD, buf_bytes(&text));
}

bool kit_make(StudentKit *out, Runner *runner, const Task *task, Workflows workflows,
              Error *error) {
    Policy policy = course_policy(task->course, task->name);
    *out = (StudentKit){.draft = {.arena = &runner->arena},
                        .task = task,
                        .rubric_points = policy_rubric_points(&policy)};
    TaskFiles scaffold = {0};
    if (!serving_get(&out->server, &runner->arena, &runner->stores[SCOPE_COURSE], SERVING_URL,
                     error) ||
        !secrets_check_tests(task, error) || !find_solution(out, error) ||
        !list_scaffold(&scaffold, out, error) || !add_scaffold(out, &scaffold, error) ||
        !add_task_file(out, &scaffold, error) || !kit_add_tests(out, runner, error) ||
        !secrets_check_files(task, &out->draft, "the kit", error) ||
        !draft_surroundings(&out->draft, KIT_COURSE, out->plan->task, error) ||
        !add_guides(out, workflows, error))
        return false;
    add_record(out);
    return true;
}
