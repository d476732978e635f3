// What a test is given beside its own files, above all by naming a folder.
#include "kit/secrets.h"

#include "base/map.h"
#include "base/path.h"
#include "kit/packing.h"
#include "trial/examples.h"

// Its maps go by a file's real path, and hold a run's number, counted from 1.
typedef struct {
    const Task *task;
    Arena arena;
    const char *folder; // testcases/TASK
    Map given;          // to a visible run
    Map public;         // a visible run names it by itself, so students are meant to have it
    Map hidden_answers, hidden_inputs;
} Survey;

static void survey_dispose(Survey *survey) {
    map_dispose(&survey->given);
    map_dispose(&survey->public);
    map_dispose(&survey->hidden_answers);
    map_dispose(&survey->hidden_inputs);
    arena_dispose(&survey->arena);
}

static void note(Map *map, Survey *survey, const Run *run, const char *path) {
    const char *real = path ? path_resolve(&survey->arena, path) : NULL;
    if (real)
        map_put(map, real, (size_t)(run - survey->task->runs.items) + 1);
}

static const Run *noted(const Map *map, Survey *survey, const char *path) {
    size_t number = map_get(map, path_resolve(&survey->arena, path));
    return number ? &survey->task->runs.items[number - 1] : NULL;
}

// The outermost of the run's folders that holds the file, or NULL.
static const char *folder_with(const Run *run, const char *path) {
    const char *found = NULL;
    VEC_EACH (folder, &run->folders)
        if (path_is_under(path, *folder) && (!found || strlen(*folder) < strlen(found)))
            found = *folder;
    return found;
}

// Else the file only came along with its folder.
static bool is_named_by(const Run *run, const TaskFile *file) {
    VEC_EACH (word, &run->args) {
        size_t before = strlen(*word) - strlen(file->name);
        if (string_ends_with(*word, file->name) && (!before || strchr("=/", (*word)[before - 1])))
            return true;
    }
    return string_equal(run->input, file->path) || !folder_with(run, file->path);
}

static void survey_run(Survey *survey, const Run *run) {
    Map *inputs = run->hidden ? &survey->hidden_inputs : &survey->public;
    note(inputs, survey, run, run->input);
    if (!run->hidden)
        note(&survey->given, survey, run, run->input);
    VEC_EACH (file, &run->files) {
        if (is_named_by(run, file))
            note(inputs, survey, run, file->path);
        if (!run->hidden)
            note(&survey->given, survey, run, file->path);
    }
    VEC_EACH (expectation, &run->expectations)
        if (expectation->source && !expectation_is_made(expectation) &&
            expectation->kind != MATCH_REGEX && expectation->kind != MATCH_NOT_REGEX)
            note(run->hidden ? &survey->hidden_answers : &survey->public, survey, run,
                 path_join(&survey->arena, survey->folder, expectation->source));
}

static bool refuse(const Survey *survey, const char *path, const char *what, const Run *receiver,
                   Error *error) {
    return fail_input(error,
                      "testcases/%s/%s is %s, which is secret, but the %s test \"%s\" is given it; "
                      "keep it apart from what that test names under files",
                      survey->task->name,
                      path_is_under(path, survey->folder) ? path + strlen(survey->folder) + 1
                                                          : path,
                      what, receiver->hidden ? "hidden" : "visible", receiver->test);
}

static const char *describe(Survey *survey, const char *part, const Run *hidden) {
    return arena_format(&survey->arena, "%s of the hidden test \"%s\"", part, hidden->test);
}

// A folder that both kinds of test name is meant for both; one inside a visible test's is not.
static bool has_own_folder_inside(const Run *hidden, const Run *visible, const char *path) {
    const char *own = folder_with(hidden, path), *open = folder_with(visible, path);
    return own && open && strlen(own) > strlen(open);
}

static bool check_file(Survey *survey, const Run *run, const TaskFile *file, Error *error) {
    if (is_named_by(run, file) || noted(&survey->public, survey, file->path))
        return true;
    const Run *owner = noted(&survey->hidden_answers, survey, file->path);
    if (owner)
        return refuse(survey, file->path, describe(survey, "the answer", owner), run, error);
    const Run *visible = run->hidden ? noted(&survey->given, survey, file->path) : run;
    owner = visible && has_own_folder_inside(run, visible, file->path)
                ? run
                : noted(&survey->hidden_inputs, survey, file->path);
    return !visible || !owner ||
           refuse(survey, file->path, describe(survey, "an input", owner), visible, error);
}

static bool check_stays_out(Survey *survey, const char *path, const char *what, Error *error) {
    const Run *visible = noted(&survey->given, survey, path);
    VEC_EACH (file, &survey->task->kit_checkers)
        if (string_equal(file->path, path))
            return true;
    return !visible || refuse(survey, path, what, visible, error);
}

static bool check_program(Survey *survey, const TaskProgram *program, const char *what,
                          Error *error) {
    return !program || check_stays_out(survey, program->source.path, what, error);
}

static bool check_run(Survey *survey, const Run *run, Error *error) {
    VEC_EACH (expectation, &run->expectations)
        if (!check_program(survey, expectation->checker, "a checker outside kit_checkers", error))
            return false;
    if (!check_program(survey, run->generator, "a generator", error) ||
        !check_program(survey, run->serial, "a serial program", error))
        return false;
    VEC_EACH (file, &run->files)
        if (!check_file(survey, run, file, error))
            return false;
    return true;
}

bool secrets_check_tests(const Task *task, Error *error) {
    SCOPED(survey_dispose) Survey survey = {.task = task};
    survey.folder = task_folder(&survey.arena, task, "testcases");
    VEC_EACH (run, &task->runs)
        survey_run(&survey, run);
    VEC_EACH (run, &task->runs)
        if (!check_run(&survey, run, error))
            return false;
    return check_stays_out(&survey, path_join(&survey.arena, survey.folder, "tests.yaml"),
                           "the list of all tests", error);
}
