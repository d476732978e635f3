#include "author/template.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "course/dates.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPLATES "share/pargrade/templates"
#define MAX_FILE_SIZE (64 * MIB)

typedef struct {
    const char *word, *by;
    const char *only_in; // the ending of the files' names
} Replacement;

static bool goes_on_with_a_name(Bytes rest) {
    return rest.size && (isalnum((unsigned char)rest.data[0]) || rest.data[0] == '-');
}

static void add_replaced(Buf *out, Bytes text, const Replacement *replacement) {
    size_t length = strlen(replacement->word);
    for (const char *found;
         text.size && (found = memmem(text.data, text.size, replacement->word, length));) {
        size_t at = (size_t)(found - text.data);
        buf_add(out, bytes_slice(text, 0, at));
        text = bytes_slice(text, at + length, text.size);
        buf_add_text(out, goes_on_with_a_name(text) ? replacement->word : replacement->by);
    }
    buf_add(out, text);
}

static bool copy_file(Draft *draft, const char *part, const char *name, const char *path,
                      const Replacement *replacement, Error *error) {
    SCOPED(buf_dispose) Buf original = {0};
    SCOPED(buf_dispose) Buf copy = {0};
    if (!fs_read(&original, path, MAX_FILE_SIZE, error))
        return false;
    if (string_ends_with(name, replacement->only_in))
        add_replaced(&copy, buf_bytes(&original), replacement);
    else
        buf_add(&copy, buf_bytes(&original));
    draft_put(draft, part, name, buf_bytes(&copy))->executable = access(path, X_OK) == 0;
    return true;
}

// Copies what there is of ROOT/PART/BELOW, for each part of a task.
static bool copy_parts(Draft *draft, const char *root, const char *below,
                       const Replacement *replacement, Error *error) {
    Arena *arena = draft->arena;
    for (const char *const *part = TASK_PARTS; *part; part++) {
        const char *folder = arena_format(arena, "%s/%s/%s", root, *part, below);
        Strings names = {0};
        if (fs_is_folder(folder) && !fs_list_tree(&names, arena, folder, error))
            return false;
        VEC_EACH (name, &names)
            if (!copy_file(draft, *part, *name, path_join(arena, folder, *name), replacement,
                           error))
                return false;
    }
    return true;
}

static bool check_known(Arena *arena, const char *what, const char *name, const Strings *known,
                        Error *error) {
    SCOPED(buf_dispose) Buf list = {0};
    strings_join(&list, known, ", ");
    return strings_contain(known, name) ||
           fail_input(error, "there is no %s \"%s\"; choose one of %s", what,
                      text_shown(arena, name), buf_text(&list));
}

bool template_names(Strings *out, Arena *arena, Error *error) {
    return fs_list(out, arena, path_installed(arena, TEMPLATES "/tasks"), error);
}

bool draft_from_template(Draft *draft, const char *name, Error *error) {
    Arena *arena = draft->arena;
    const char *tasks = path_installed(arena, TEMPLATES "/tasks");
    Replacement replacement = {"@TASK@", draft->task, ""};
    Strings names = {0};
    draft_note(draft,
               "This is a sample to make your own; its solution is published with pargrade.");
    return template_names(&names, arena, error) &&
           check_known(arena, "template", name, &names, error) &&
           copy_parts(draft, path_installed(arena, TEMPLATES "/shared"), "", &replacement, error) &&
           copy_parts(draft, path_join(arena, tasks, name), "", &replacement, error);
}

static void advise_on_gpus(Draft *draft, const Course *course, const Task *original) {
    if (original->uses_nccl && original->course->share_gpus && !course->share_gpus)
        draft_note(draft, "On a machine with fewer GPUs than ranks, this task needs `gpus: {share: "
                          "true}` in course.yaml.");
}

bool draft_from_library(Draft *draft, const Course *course, const char *name, Error *error) {
    Arena *arena = draft->arena;
    const Course *library;
    const Task *original;
    Replacement replacement = {arena_format(arena, "pargrade test %s", name),
                               arena_format(arena, "pargrade test %s", draft->task), ".md"};
    if (!course_load(&library, arena, path_of_library(arena), error) ||
        !check_known(arena, "bundled task", name, &library->task_names, error) ||
        !task_load(&original, arena, library, name, error))
        return false;
    draft_note(draft,
               "The solution of %s is published with pargrade, so students can find it. Where "
               "marks count, change the task until that answer no longer fits.",
               name);
    advise_on_gpus(draft, course, original);
    return copy_parts(draft, library->root, name, &replacement, error);
}

static bool check_zone(const char *zone, Error *error) {
    Document option = {"--timezone", bytes_of(zone)};
    Node node = {.kind = NODE_SCALAR, .text = zone, .document = &option, .start = {1, 1}};
    return node_zone(&zone, &node, error);
}

static const char *machine_zone(Arena *arena) {
    SCOPED(error_dispose) Error ignored = {0};
    const char *zone = getenv("TZ");
    zone = zone ? zone + (zone[0] == ':') : "/etc/localtime";
    const char *file = zone[0] == '/' ? path_resolve(arena, zone) : NULL;
    const char *folder = file ? strstr(file, "zoneinfo/") : NULL;
    zone = folder ? folder + strlen("zoneinfo/") : zone;
    return check_zone(zone, &ignored) ? zone : "UTC";
}

static bool add_course_file(Draft *draft, const char *root, const char *name, const char *zone,
                            Error *error) {
    Arena *arena = draft->arena;
    struct stat status;
    // A template that was itself hidden would not be shipped, and git would obey it.
    const char *source = arena_format(arena, TEMPLATES "/course/%s", name + (name[0] == '.'));
    if (lstat(path_join(arena, root, name), &status) != 0)
        return copy_file(draft, NULL, name, path_installed(arena, source),
                         &(Replacement){"@TIMEZONE@", zone, ""}, error);
    draft_note(draft, "%s was there already, and is unchanged.%s", name,
               name[0] == '.' ? " It should list .pargrade/, which holds grades." : "");
    return true;
}

bool draft_course(Draft *out, Arena *arena, const char *root, const char *zone, Error *error) {
    static const char *const names[] = {".gitignore", "roster.csv", "course.yaml"};
    *out = (Draft){.arena = arena};
    if (fs_exists(root) && !fs_is_folder(root))
        return fail_input(error, "%s is a file; a course needs a folder", root);
    if (fs_exists(path_join(arena, root, "course.yaml")))
        return fail_input(error, "%s exists already; `pargrade new TASK` adds a task to a course",
                          path_join(arena, root, "course.yaml"));
    if (zone && !check_zone(zone, error))
        return false;
    if (!zone) {
        zone = machine_zone(arena);
        draft_note(out, "Dates are read in %s, as on this machine; course.yaml can change that.",
                   zone);
    }
    // git keeps no empty folders.
    for (const char *const *part = TASK_PARTS; *part; part++)
        if (!fs_is_folder(path_join(arena, root, *part)))
            draft_put(out, NULL, path_join(arena, *part, ".gitkeep"), bytes_of(""));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!add_course_file(out, root, names[i], zone, error))
            return false;
    return true;
}
