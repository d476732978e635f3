#include "batch/workshop.h"

#include "base/fs.h"
#include "base/path.h"
#include "execute/part.h"
#include "sandbox/sandbox.h"

#include <stdlib.h>

const char *workshop_state_folder(Arena *arena, const Course *course) {
    return path_join(arena, course->root, ".pargrade");
}

void workshop_mask(Workshop *workshop, const char *folder) {
    const char *real = path_resolve(&workshop->arena, folder);
    if (!real)
        return;
    VEC_EACH (mask, &workshop->masks)
        if (path_is_under(real, *mask))
            return;
    strings_add(&workshop->arena, &workshop->masks, real);
}

static bool open_scope(Workshop *workshop, Scope scope, const char *folder, Error *error) {
    if (store_open(&workshop->stores[scope], &workshop->arena, folder, STORE_DURABLE, error) &&
        scratch_folder_open(&workshop->scratch[scope], &workshop->arena, folder, error))
        return true;
    store_dispose(&workshop->stores[scope]);
    scratch_folder_dispose(&workshop->scratch[scope]);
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
static bool open_cache(Workshop *workshop, Scope scope, const char *name, Error *error) {
    Arena *arena = &workshop->arena;
    const char *cache = user_cache(arena);
    const char *folder = cache ? path_join(arena, cache, name) : NULL;
    if (folder && open_scope(workshop, scope, folder, error))
        return true;
    if (folder && workshop->stores[scope].damaged) {
        fs_remove_tree(path_join(arena, folder, "state.db"));
        if (open_scope(workshop, scope, folder, error))
            return true;
    }
    char *temporary;
    if (!workshop->stand_in) {
        if (!fs_make_temporary(&temporary, arena, NULL, "pargrade-", error))
            return false;
        workshop->stand_in = temporary;
    }
    return open_scope(workshop, scope, path_join(arena, workshop->stand_in, name), error);
}

// A student may test against a course that they cannot write to.
static bool open_course(Workshop *workshop, Error *error) {
    Arena *arena = &workshop->arena;
    const Course *course = workshop->course;
    if (!workshop->options.course_is_ours) {
        if (open_scope(workshop, SCOPE_COURSE, workshop_state_folder(arena, course), error))
            return true;
        if (workshop->options.keeps_grades || error->kind == ERROR_INPUT)
            return false;
    }
    Digest place = digest_of(bytes_of(course->root));
    return open_cache(workshop, SCOPE_COURSE, arena_format(arena, "course-%.16s", place.hex),
                      error);
}

static bool open_as_guest(Workshop *workshop, Scope scope, Error *error) {
    const WorkshopOptions *options = &workshop->options;
    if (!store_open(&workshop->stores[scope], &workshop->arena, options->guest_of, STORE_SCRATCH,
                    error))
        return false;
    // The files that it adds outlast it.
    workshop->stores[scope].durable = true;
    return scratch_folder_open(&workshop->scratch[scope], &workshop->arena, options->guest_scratch,
                               error);
}

static bool open_lasting_scopes(Workshop *workshop, Error *error) {
    if (workshop->options.guest_of)
        return open_as_guest(workshop, SCOPE_COURSE, error) &&
               open_as_guest(workshop, SCOPE_MACHINE, error);
    return open_course(workshop, error) && open_cache(workshop, SCOPE_MACHINE, "machine", error);
}

void workshop_mask_course(Workshop *workshop, const char *root) {
    static const char *const parts[] = {"", "scaffolds", "testcases", "reference"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        workshop_mask(workshop, path_join(&workshop->arena, root, parts[i]));
}

static void mask_secrets(Workshop *workshop) {
    workshop_mask_course(workshop, workshop->course->root);
    workshop_mask_course(workshop, path_of_library(&workshop->arena));
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        workshop_mask(workshop, workshop->stores[scope].folder);
}

bool workshop_open(Workshop *out, const Course *course, const WorkshopOptions *options,
                   Error *error) {
    *out = (Workshop){.options = *options, .course = course};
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

void workshop_dispose(Workshop *workshop) {
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        store_dispose(&workshop->stores[scope]);
        scratch_folder_dispose(&workshop->scratch[scope]);
    }
    if (workshop->stand_in)
        fs_remove_tree(workshop->stand_in);
    arena_dispose(&workshop->arena);
}
