// What a visible test brings into a kit beside its own files, above all by naming a folder.
#include "kit/kit.h"

#include "base/path.h"
#include "kit/packing.h"
#include "trial/examples.h"

typedef struct {
    StudentKit *kit;
    Arena *arena;
    const char *folder; // testcases/TASK
    json_t *given;      // the real path of each file that a visible test is given, with that test
} Survey;

static void add_given(const Survey *survey, const Run *run, const char *path) {
    const char *real = path ? path_resolve(survey->arena, path) : NULL;
    if (real)
        json_put_text(survey->given, real, run->test);
}

static const char *test_given(const Survey *survey, const char *path) {
    const char *real = path_resolve(survey->arena, path);
    return real ? json_get_text(survey->given, real) : NULL;
}

static const char *name_of(const Survey *survey, const char *path) {
    return path_is_under(path, survey->folder) ? path + strlen(survey->folder) + 1 : path;
}

static bool is_public(const Survey *survey, const char *path) {
    VEC_EACH (file, &survey->kit->task->kit_checkers)
        if (string_equal(file->path, path))
            return true;
    return false;
}

static bool check_stays_out(const Survey *survey, const char *path, const char *what,
                            Error *error) {
    const char *test = test_given(survey, path);
    return !test || is_public(survey, path) ||
           fail_input(
               error,
               "testcases/%s/%s is %s, which is secret, but the visible test \"%s\" is given "
               "it; keep it apart from what that test names under files",
               survey->kit->task->name, name_of(survey, path), what, test);
}

static void note_if_carried(const Survey *survey, const Run *run, const char *path) {
    StudentKit *kit = survey->kit;
    if (!path || !run->hidden || is_public(survey, path))
        return;
    const char *name = name_of(survey, path);
    if (test_given(survey, path) || draft_find(&kit->draft, kit_place(kit, "testcases", name)))
        draft_note(&kit->draft, "%s is in the kit for a visible test, though \"%s\" uses it too.",
                   name, run->test);
}

// A header beside it may well be meant for the students too.
static bool check_program(const Survey *survey, const Run *run, const TaskProgram *program,
                          const char *what, Error *error) {
    if (!program)
        return true;
    VEC_EACH (header, &program->includes)
        note_if_carried(survey, run, header->path);
    return check_stays_out(survey, program->source.path, what, error);
}

static bool check_run(const Survey *survey, const Run *run, Error *error) {
    note_if_carried(survey, run, run->input);
    VEC_EACH (file, &run->files)
        note_if_carried(survey, run, file->path);
    VEC_EACH (expectation, &run->expectations) {
        if (expectation->source && !expectation_is_made(expectation))
            note_if_carried(survey, run,
                            path_join(survey->arena, survey->folder, expectation->source));
        if (!check_program(survey, run, expectation->checker, "a checker outside kit_checkers",
                           error))
            return false;
    }
    return check_program(survey, run, run->generator, "a generator", error) &&
           check_program(survey, run, run->serial, "a serial program", error);
}

bool kit_check_shared_files(StudentKit *kit, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(json_dispose) json_t *given = json_object();
    Survey survey = {kit, &arena, task_folder(&arena, kit->task, "testcases"), given};
    VEC_EACH (run, &kit->plan->task->runs) {
        add_given(&survey, run, run->input);
        VEC_EACH (file, &run->files)
            add_given(&survey, run, file->path);
    }
    VEC_EACH (run, &kit->task->runs)
        if (!check_run(&survey, run, error))
            return false;
    return check_stays_out(&survey, path_join(&arena, survey.folder, "tests.yaml"),
                           "the list of all tests", error);
}
