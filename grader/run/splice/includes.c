#include "splice/includes.h"

#include "base/lexer.h"
#include "base/path.h"
#include "base/text.h"
#include "splice/names.h"
#include "splice/narrow.h"

#include <string.h>

enum {
    NAMESAKE_LIMIT = 2000000, // files of the right name, summed over all includes
    COMPUTING_FILES = 20,
    GUESSES = 500, // of each kind, for one file with computed includes
    NAMES_OF_ONE_FILE = 16,
    LONGEST_INCLUDE = 1024,
};

// One #include on its way to a file.
typedef struct {
    Layout *layout;
    Arena *arena;
    SourcePart *from;
    const Include *include;
    bool is_scaffolds; // it reaches only what is in the tree anyway
    SourcePart *reached;
} Lookup;

Strings include_folders(Arena *arena, const Task *task, const char *folder) {
    Strings folders = {0};
    strings_add(arena, &folders, folder);
    for (size_t i = 0; i < task->flags.count; i++) {
        const char *flag = task->flags.items[i], *named = NULL;
        if (word_is_among(bytes_of(flag), "-I -iquote -isystem -idirafter"))
            named = i + 1 < task->flags.count ? task->flags.items[i + 1] : NULL;
        else if (string_starts_with(flag, "-I"))
            named = flag + strlen("-I");
        const char *place = named ? path_follow(arena, folder, named) : NULL;
        if (place)
            strings_add(arena, &folders, place);
    }
    return folders;
}

static void stand_in(Lookup *lookup, const char *place, const SourcePart *original) {
    lookup->reached =
        layout_add_stand_in(lookup->layout, place, original, lookup->include->only_possible);
}

static SourcePart *answer_from(const Layout *layout, StudentFile file) {
    VEC_EACH (part, &layout->parts)
        if ((*part)->submit && (*part)->origin.entry == file.entry)
            return *part;
    return NULL;
}

static bool bring(Lookup *lookup, StudentFile file, const char *place, Error *error) {
    SourcePart *original = answer_from(lookup->layout, file);
    if (!original)
        original = layout_supplied_named(lookup->layout, file.entry->path);
    if (!original)
        return layout_add_student(&lookup->reached, lookup->layout, file, place, error);
    stand_in(lookup, place, original);
    return true;
}

static StudentFiles prefer_exact(StudentFiles files, const char *path) {
    size_t kept = 0;
    VEC_EACH (file, &files)
        if (string_equal(file->entry->path, path))
            files.items[kept++] = *file;
    files.count = kept ? kept : files.count;
    return files;
}

// The tree's folder and the snapshot's differ where a submit file was moved to its given name.
static bool look_in(Lookup *lookup, const char *folder, const char *origin_folder, Error *error) {
    const char *name = lookup->include->name;
    const char *place = path_follow(lookup->arena, folder, name);
    const char *origin = path_follow(lookup->arena, origin_folder, name);
    lookup->reached = place ? layout_part_at(lookup->layout, place) : NULL;
    if (lookup->reached || lookup->is_scaffolds || !place || !origin)
        return true;
    StudentFiles files =
        prefer_exact(files_at(lookup->layout->hand_in, lookup->arena, origin), origin);
    if (files.count > 1 && !all_identical(&files))
        refuse_as_ambiguous(lookup->layout->hand_in, name, &files);
    return !files.count || bring(lookup, files.items[0], place, error);
}

// Of the files that end in the name, those that share the longest folder with the includer.
static StudentFiles nearest_namesakes(const Lookup *lookup, const char *folder) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const char *name = lookup->include->name;
    StudentFiles named = hand_in_files_named(lookup->layout->hand_in, &scratch, name), near = {0};
    for (;; folder = path_folder(&scratch, folder)) {
        VEC_EACH (file, &named)
            if (path_is_within(file->entry->path, folder) &&
                path_ends_with(file->entry->path, name) && !is_clutter(&scratch, file->entry->path))
                *VEC_ADD(lookup->arena, &near) = *file;
        if (near.count || !folder[0])
            return near;
    }
}

// At home an -I flag found it. A Makefile here may have that flag too; the compiler alone has not.
static bool look_elsewhere(Lookup *lookup, const char *folder, const char *origin_folder,
                           Error *error) {
    const Include *include = lookup->include;
    const Task *task = lookup->layout->hand_in->task;
    const char *beside = path_follow(lookup->arena, folder, include->name);
    SourcePart *supplied = layout_supplied_named(lookup->layout, include->name);
    if (supplied && !include->angled && beside)
        stand_in(lookup, beside, supplied);
    if (supplied || !beside || (include->angled && task->build.tool == BUILD_COMPILER))
        return true;
    StudentFiles files = nearest_namesakes(lookup, origin_folder);
    bool keeps_place = include->angled || task->build.student_files;
    if (!keeps_place)
        return !files.count || !all_identical(&files) ||
               bring(lookup, files.items[0], beside, error);
    VEC_EACH (file, &files) {
        lookup->reached = layout_part_at(lookup->layout, file->entry->path);
        if (!lookup->reached && !bring(lookup, *file, file->entry->path, error))
            return false;
    }
    return true;
}

static void add_name(Arena *arena, SourcePart *part, const char *folder, const char *name) {
    const char *spelled = path_tidy(arena, path_join(arena, folder, name));
    if (part->names.count < NAMES_OF_ONE_FILE && !strings_contain(&part->names, spelled))
        strings_add(arena, &part->names, spelled);
}

static bool search(Lookup *lookup, Error *error) {
    Arena *arena = lookup->arena;
    const Include *include = lookup->include;
    const Layout *layout = lookup->layout;
    const SnapshotEntry *origin = lookup->from->origin.entry;
    const char *folder = path_folder(arena, lookup->from->place);
    const char *origin_folder = origin ? path_folder(arena, origin->path) : folder;
    if (!include->angled && !look_in(lookup, folder, origin_folder, error))
        return false;
    VEC_EACH (searched, &layout->search_folders) {
        if (lookup->reached)
            return true;
        if (!look_in(lookup, *searched, *searched, error))
            return false;
        if (lookup->reached)
            add_name(arena, lookup->reached, path_from(arena, layout->found.folder, *searched),
                     include->name);
    }
    return lookup->reached || lookup->is_scaffolds || is_standard_header(include->name) ||
           look_elsewhere(lookup, folder, origin_folder, error);
}

// GCC takes the backslash in "inc\k.h" for a part of the name, so a file by that name leads on.
static bool search_any_spelling(Lookup *lookup, Error *error) {
    Arena *arena = lookup->arena;
    const Include *written = lookup->include;
    if (lookup->is_scaffolds || !strchr(written->name, '\\'))
        return search(lookup, error);
    char *name = arena_strdup(arena, written->name);
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    Lookup slashed = *lookup;
    slashed.include = &(Include){name, written->angled, written->only_possible};
    if (!search(lookup, error) || (!lookup->reached && !search(&slashed, error)))
        return false;
    const char *folder =
        written->angled ? lookup->layout->found.folder : path_folder(arena, lookup->from->place);
    const char *place = path_follow(arena, folder, written->name);
    if (slashed.reached && place)
        stand_in(lookup, place, slashed.reached);
    return true;
}

// The compiler prints the includer's folder as it knows it, and then the name as it was written.
static void add_spellings(const Lookup *lookup) {
    Arena *arena = lookup->arena;
    const char *beside =
        path_follow(arena, path_folder(arena, lookup->from->place), lookup->include->name);
    if (!string_equal(beside, lookup->reached->place))
        return;
    for (size_t i = 0; i < lookup->from->names.count; i++)
        add_name(arena, lookup->reached, path_folder(arena, lookup->from->names.items[i]),
                 lookup->include->name);
}

static void count_namesakes(Layout *layout, const Include *include) {
    SCOPED(arena_dispose) Arena scratch = {0};
    layout->namesakes += hand_in_files_named(layout->hand_in, &scratch, include->name).count;
    if (layout->namesakes > NAMESAKE_LIMIT)
        refuse(layout->hand_in, SPLICE_COMPILE_ERROR,
               "too many files could be meant by #include lines such as that of %s",
               text_shown(layout->hand_in->arena, include->name));
}

static bool follow(Layout *layout, SourcePart *from, const Includes *includes, bool is_scaffolds,
                   Error *error) {
    VEC_EACH (include, includes) {
        if (strlen(include->name) > LONGEST_INCLUDE && !include->only_possible)
            refuse(layout->hand_in, SPLICE_COMPILE_ERROR,
                   "%s includes a name of more than %d bytes, which is the limit",
                   text_shown(layout->hand_in->arena, from->source.name), LONGEST_INCLUDE);
        if ((include->angled && is_standard_header(include->name)) ||
            strlen(include->name) > LONGEST_INCLUDE || is_refused(layout->hand_in))
            continue;
        count_namesakes(layout, include);
        Lookup lookup = {layout, layout->hand_in->arena, from, include, is_scaffolds, NULL};
        if (!search_any_spelling(&lookup, error))
            return false;
        if (!lookup.reached || lookup.reached == from)
            continue;
        add_spellings(&lookup);
        lookup.reached->is_included |= !include->only_possible;
        *VEC_ADD(lookup.arena, &from->includes) = lookup.reached;
        if (!layout_read_code(layout, lookup.reached, error))
            return false;
    }
    return true;
}

// What `#include MACRO` may mean: the value of any macro, or any header in or under its folder.
static Includes possible_includes(const Layout *layout, const SourcePart *from) {
    Arena *arena = layout->hand_in->arena;
    Includes possible = {0};
    VEC_EACH (part, &layout->parts)
        VEC_EACH (value, &(*part)->outline.macro_values)
            if (possible.count < GUESSES)
                *VEC_ADD(arena, &possible) = *value;
    size_t limit = possible.count + GUESSES;
    const char *folder = from->origin.entry ? path_folder(arena, from->origin.entry->path) : "";
    VEC_EACH (entry, &layout->hand_in->snapshot->entries)
        if (possible.count < limit && path_is_within(entry->path, folder) &&
            is_header(entry->path) && !is_clutter(arena, path_from(arena, folder, entry->path)))
            *VEC_ADD(arena, &possible) =
                (Include){path_from(arena, folder, entry->path), false, true};
    return possible;
}

static bool follow_part(Layout *layout, SourcePart *part, Error *error) {
    return follow(layout, part, &part->head_outline.includes, true, error) &&
           follow(layout, part, &part->foot_outline.includes, true, error) &&
           follow(layout, part, &part->outline.includes, !part_is_students(part), error);
}

static bool follow_computed(Layout *layout, SourcePart *part, Error *error) {
    if (!part->outline.computes_include || !part_is_students(part))
        return true;
    bool is_cut = ++layout->computed_includes > COMPUTING_FILES;
    Includes possible = {0};
    if (!is_cut)
        possible = possible_includes(layout, part);
    if (is_cut || possible.count >= GUESSES)
        give_hint(layout->hand_in,
                  arena_format(layout->hand_in->arena,
                               "%s has an #include of a macro, which could mean too many files for "
                               "all to be brought in; write out the name of the header",
                               text_shown(layout->hand_in->arena, part->source.name)));
    return follow(layout, part, &possible, false, error);
}

// Computed includes wait until the plain ones have brought the macros that they may use.
bool follow_includes(Layout *layout, Error *error) {
    for (size_t plain = 0, computed = 0; computed < layout->parts.count;) {
        bool is_plain = plain < layout->parts.count;
        SourcePart *part = layout->parts.items[is_plain ? plain++ : computed++];
        if (is_plain ? !follow_part(layout, part, error) : !follow_computed(layout, part, error))
            return false;
    }
    return true;
}
