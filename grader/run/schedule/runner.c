#include "schedule/runner.h"

#include "base/fs.h"
#include "base/path.h"
#include "execute/part.h"
#include "sandbox/sandbox.h"
#include "snapshot/objects.h"

#include <stdlib.h>
#include <sys/stat.h>

void runner_mask(Runner *runner, const char *folder) {
    const char *real = path_resolve(&runner->arena, folder);
    if (!real)
        return;
    VEC_EACH (mask, &runner->masks)
        if (path_is_under(real, *mask))
            return;
    strings_add(&runner->arena, &runner->masks, real);
}

static bool open_scope(Runner *runner, Scope scope, const char *folder, Error *error) {
    if (store_open(&runner->stores[scope], &runner->arena, folder, STORE_DURABLE, error) &&
        scratch_folder_open(&runner->scratch[scope], &runner->arena, folder, error))
        return true;
    store_dispose(&runner->stores[scope]);
    scratch_folder_dispose(&runner->scratch[scope]);
    return false;
}

static const char *user_cache(Arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return path_join(arena, cache, "pargrade");
    return home && home[0] == '/' ? path_join(arena, home, ".cache/pargrade") : NULL;
}

// In the user's cache, which is begun anew if damaged; where there is none to write to, for this
// call only.
static bool open_cache(Runner *runner, Scope scope, const char *name, Error *error) {
    Arena *arena = &runner->arena;
    const char *cache = user_cache(arena);
    const char *folder = cache ? path_join(arena, cache, name) : NULL;
    if (folder && open_scope(runner, scope, folder, error))
        return true;
    if (folder && runner->stores[scope].damaged) {
        fs_remove_tree(path_join(arena, folder, "objects"));
        fs_remove_tree(path_join(arena, folder, "state.db"));
        if (open_scope(runner, scope, folder, error))
            return true;
    }
    char *temporary;
    if (!runner->stand_in) {
        if (!fs_make_temporary(&temporary, arena, NULL, "pargrade-", error))
            return false;
        runner->stand_in = temporary;
    }
    return open_scope(runner, scope, path_join(arena, runner->stand_in, name), error);
}

// A student may test against a course that they cannot write to.
static bool open_course(Runner *runner, Error *error) {
    Arena *arena = &runner->arena;
    const Course *course = runner->course;
    if (!runner->options.course_is_ours) {
        if (open_scope(runner, SCOPE_COURSE, store_folder_of(arena, course->root), error))
            return true;
        if (runner->options.keeps_grades || error->kind == ERROR_INPUT)
            return false;
    }
    Digest place = digest_of(bytes_of(course->root));
    return open_cache(runner, SCOPE_COURSE, arena_format(arena, "course-%.16s", place.hex), error);
}

static bool open_as_guest(Runner *runner, Scope scope, Error *error) {
    const RunnerOptions *options = &runner->options;
    if (!store_open(&runner->stores[scope], &runner->arena, options->guest_of, STORE_SCRATCH,
                    error))
        return false;
    // The files that it adds outlast it.
    runner->stores[scope].durable = true;
    return scratch_folder_open(&runner->scratch[scope], &runner->arena, options->guest_scratch,
                               error);
}

static bool open_lasting_scopes(Runner *runner, Error *error) {
    if (runner->options.guest_of)
        return open_as_guest(runner, SCOPE_COURSE, error) &&
               open_as_guest(runner, SCOPE_MACHINE, error);
    return open_course(runner, error) && open_cache(runner, SCOPE_MACHINE, "machine", error);
}

void runner_mask_course(Runner *runner, const char *root) {
    static const char *const parts[] = {"", "scaffolds", "testcases", "reference"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        runner_mask(runner, path_join(&runner->arena, root, parts[i]));
}

static void mask_secrets(Runner *runner) {
    runner_mask_course(runner, runner->course->root);
    runner_mask_course(runner, path_of_library(&runner->arena));
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        runner_mask(runner, runner->stores[scope].folder);
}

bool runner_open(Runner *out, const Course *course, const RunnerOptions *options, Error *error) {
    *out = (Runner){.options = *options, .course = course};
    Arena *arena = &out->arena;
    out->machine = machine_survey(arena, course->mpi);
    if (!out->options.jobs)
        out->options.jobs = out->machine.cores;
    if (!inside_programs_digest(&out->inside_programs, arena, error) ||
        !open_lasting_scopes(out, error) ||
        !store_open(&out->stores[SCOPE_CALL], arena, out->scratch[SCOPE_COURSE].path, STORE_SCRATCH,
                    error) ||
        !scratch_folder_open(&out->scratch[SCOPE_CALL], arena, out->stores[SCOPE_CALL].folder,
                             error))
        return false;
    mask_secrets(out);
    sandbox_prepare();
    return true;
}

static bool is_damaged_in(Store *store, const char *path) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *folder = path_folder(&arena, path);
    Digest id;
    if (string_equal(folder, store->artifacts))
        return digest_parse(&id, path_name(path)) && !store_has_artifacts(store, &id);
    return path_is_under(path, store->objects) &&
           digest_parse(&id, arena_format(&arena, "%s%s", path_name(folder), path_name(path))) &&
           !object_is_sound(store->objects, &id);
}

// Never 0.
static size_t stamp_of(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    size_t written = (size_t)status.st_mtim.tv_sec * 1000000000 + (size_t)status.st_mtim.tv_nsec;
    return (written * 31 + (size_t)status.st_size) << 1 | 1;
}

void runner_stamp_file(Runner *runner, const char *path_or_null) {
    if (path_or_null && !map_get(&runner->stamps, path_or_null))
        map_put(&runner->stamps, path_or_null, stamp_of(path_or_null));
}

bool runner_check_unchanged(Runner *runner, const char *path, Error *error) {
    size_t stamp = map_get(&runner->stamps, path);
    if (stamp)
        return stamp == stamp_of(path) ||
               fail(error, "%s was edited while it was in use; grade again", path);
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        if (is_damaged_in(&runner->stores[scope], path))
            return fail(error, "%s was damaged while it was in use; grade again to make it anew",
                        path);
    return true;
}

void runner_dispose(Runner *runner) {
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        store_dispose(&runner->stores[scope]);
        scratch_folder_dispose(&runner->scratch[scope]);
    }
    if (runner->stand_in)
        fs_remove_tree(runner->stand_in);
    map_dispose(&runner->stamps);
    arena_dispose(&runner->arena);
}
