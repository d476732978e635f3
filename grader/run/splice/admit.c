#include "splice/admit.h"

#include "base/path.h"
#include "base/text.h"
#include "splice/names.h"
#include "splice/narrow.h"

#include <fnmatch.h>

bool matches_also(const Layout *layout, const char *path) {
    const Strings *patterns = &layout->hand_in->task->also;
    SCOPED(arena_dispose) Arena scratch = {0};
    const char *relative = patterns->count ? path_from(&scratch, layout->found.base, path) : "";
    VEC_EACH (pattern, patterns)
        if (fnmatch(*pattern, relative, FNM_PATHNAME | FNM_PERIOD) == 0)
            return true;
    return false;
}

static bool is_head_or_foot(const Task *task, const char *path) {
    VEC_EACH (submit, &task->submit)
        if ((submit->head && path_ends_with(path, path_name(submit->head))) ||
            (submit->foot && path_ends_with(path, path_name(submit->foot))))
            return true;
    return false;
}

// Where a Makefile has the compiler search is not known, so there any folder counts.
static bool is_reached_as(const Layout *layout, const char *place, const char *name) {
    if (!path_ends_with(place, name))
        return false;
    if (layout->hand_in->task->build.tool != BUILD_COMPILER)
        return true;
    const char *folder = base_folder(layout->hand_in->arena, place, &(SubmitFile){.name = name});
    VEC_EACH (part, &layout->parts)
        if (((*part)->supplied || (*part)->submit) &&
            string_equal(folder, path_folder(layout->hand_in->arena, (*part)->place)))
            return true;
    return strings_contain(&layout->search_folders, folder);
}

// A scaffold that includes "mine.h" and asks for it with `also` wants the student's.
static bool shadows_header(const Layout *layout, const char *place) {
    VEC_EACH (include, &layout->scaffold_includes) {
        bool is_wanted =
            !include->angled && !is_standard_header(include->name) &&
            (layout->hand_in->task->build.student_files || matches_also(layout, place));
        if (!is_wanted && is_reached_as(layout, place, include->name))
            return true;
    }
    return false;
}

static bool is_built_here(const Layout *layout, const char *place) {
    const BuildRecipe *build = &layout->hand_in->task->build;
    return build->tool != BUILD_COMPILER && build->executable &&
           string_equal(
               place, path_follow(layout->hand_in->arena, layout->found.folder, build->executable));
}

bool may_enter(Layout *layout, StudentFile file, const char *place) {
    HandInFiles *hand_in = layout->hand_in;
    if (is_build_product(place) || is_built_here(layout, place) ||
        is_head_or_foot(hand_in->task, place) ||
        (is_build_file(place) && !hand_in->task->build.student_files))
        return false;
    if (file.entry->kind != ENTRY_FILE) {
        if (is_c_family(place))
            give_hint(hand_in, entry_problem(hand_in->arena, file.entry));
        return false;
    }
    if (!shadows_header(layout, place))
        return true;
    give_hint(hand_in, arena_format(hand_in->arena,
                                    "%s was left out, because the task's own code includes a "
                                    "header of that name; rename it if you need it",
                                    text_shown(hand_in->arena, file.entry->path)));
    return false;
}
