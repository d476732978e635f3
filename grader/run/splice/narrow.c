#include "splice/narrow.h"

#include "base/path.h"
#include "splice/content.h"
#include "splice/names.h"
#include "splice/variants.h"

#include <string.h>

// Beyond these, candidates are not read to be told apart.
enum { COMPARED_CANDIDATES = 200, COMPARED_SIZE = 1 << 20 };

typedef struct {
    Arena *arena;
    const HandInFiles *hand_in;
    const SubmitFile *submit;
    Bytes starter;
    size_t count;
    bool failed;
    Error *error;
} Choice;

typedef bool (*Rule)(Choice *choice, StudentFile file);

const char *base_folder(Arena *arena, const char *path, const SubmitFile *submit) {
    const char *base = path_folder(arena, path);
    for (const char *at = submit->name;
         path_ends_with(path, submit->name) && (at = strchr(at, '/')); at++)
        base = path_folder(arena, base);
    return base;
}

StudentFiles files_at(const HandInFiles *hand_in, Arena *arena, const char *path) {
    SCOPED(arena_dispose) Arena scratch = {0};
    StudentFiles named = hand_in_files_named(hand_in, &scratch, path), found = {0};
    VEC_EACH (file, &named)
        if (compare_names(file->entry->path, path) == 0)
            *VEC_ADD(arena, &found) = *file;
    return found;
}

bool all_identical(const StudentFiles *files) {
    VEC_EACH (file, files)
        if (file->entry->kind != ENTRY_FILE ||
            !digest_equal(&file->entry->content, &files->items[0].entry->content))
            return false;
    return true;
}

bool passes_through(Arena *arena, const char *path, const char *folder) {
    return strcasestr(arena_format(arena, "/%s/", path),
                      arena_format(arena, "/%s/", path_tidy(arena, folder))) != NULL;
}

static const char *base_of(const Choice *choice, StudentFile file) {
    return base_folder(choice->arena, file.entry->path, choice->submit);
}

static bool is_under_task_folder(Choice *choice, StudentFile file) {
    const char *folder = choice->hand_in->task->folder;
    return folder && passes_through(choice->arena, base_of(choice, file), folder);
}

static bool is_in_task_folder(Choice *choice, StudentFile file) {
    const char *folder = choice->hand_in->task->folder;
    return folder && path_ends_with(base_of(choice, file), path_tidy(choice->arena, folder));
}

static bool is_outside_clutter(Choice *choice, StudentFile file) {
    return !is_clutter(choice->arena, file.entry->path);
}

static bool is_no_bad_link(Choice *choice, StudentFile file) {
    (void)choice;
    return file.entry->kind != ENTRY_BAD_LINK;
}

static bool differs_from(Choice *choice, StudentFile file, Bytes other) {
    if (file.entry->kind != ENTRY_FILE || file.entry->size > COMPARED_SIZE ||
        choice->count > COMPARED_CANDIDATES)
        return true;
    SCOPED(arena_dispose) Arena scratch = {0};
    Bytes text = {0};
    choice->failed |= !student_file_text(&text, &scratch, choice->hand_in, file, choice->error);
    return !equal_but_for_space(text, other);
}

static bool is_not_empty(Choice *choice, StudentFile file) {
    return differs_from(choice, file, bytes_of(""));
}

static bool is_not_starter(Choice *choice, StudentFile file) {
    return differs_from(choice, file, choice->starter);
}

static bool has_exact_case(Choice *choice, StudentFile file) {
    return string_equal(path_name(file.entry->path), path_name(choice->submit->name));
}

static bool has_whole_name(Choice *choice, StudentFile file) {
    return path_ends_with(file.entry->path, choice->submit->name);
}

static bool is_named_like_task(Choice *choice, StudentFile file) {
    return passes_through(choice->arena, letters_of(choice->arena, base_of(choice, file)),
                          letters_of(choice->arena, choice->hand_in->task->name));
}

static StudentFiles neighbours(const Choice *choice, StudentFile file, const SubmitFile *submit) {
    return files_at(choice->hand_in, choice->arena,
                    path_join(choice->arena, base_of(choice, file), submit->name));
}

static bool has_all_submit_files(Choice *choice, StudentFile file) {
    if (choice->count > COMPARED_CANDIDATES)
        return true;
    VEC_EACH (submit, &choice->hand_in->task->submit)
        if (submit != choice->submit && !neighbours(choice, file, submit).count)
            return false;
    return true;
}

static void apply(Choice *choice, StudentFiles *candidates, Rule rule) {
    size_t kept = 0;
    choice->count = candidates->count;
    for (size_t i = 0; i < candidates->count; i++)
        if (rule(choice, candidates->items[i]))
            candidates->items[kept++] = candidates->items[i];
    if (kept)
        candidates->count = kept;
}

// Equal first files say nothing if the submit files beside them differ.
static bool are_interchangeable(const Choice *choice, const StudentFiles *candidates) {
    if (!all_identical(candidates) || candidates->count > COMPARED_CANDIDATES)
        return false;
    const Task *task = choice->hand_in->task;
    for (size_t i = 1; choice->submit == task->submit.items && i < task->submit.count; i++) {
        StudentFiles others = {0};
        VEC_EACH (file, candidates) {
            StudentFiles beside = neighbours(choice, *file, &task->submit.items[i]);
            if (beside.count)
                *VEC_ADD(choice->arena, &others) = beside.items[0];
        }
        if (!all_identical(&others))
            return false;
    }
    return true;
}

static void keep_shortest_path(StudentFiles *candidates) {
    VEC_EACH (file, candidates)
        if (strlen(file->entry->path) < strlen(candidates->items[0].entry->path))
            candidates->items[0] = *file;
    candidates->count = 1;
}

bool narrow_candidates(StudentFiles *candidates, const HandInFiles *hand_in,
                       const SubmitFile *submit, Error *error) {
    static const Rule rules[] = {is_under_task_folder, is_outside_clutter, is_no_bad_link,
                                 is_not_empty,         is_not_starter,     is_in_task_folder,
                                 has_whole_name,       has_exact_case,     is_named_like_task,
                                 has_all_submit_files};
    SCOPED(arena_dispose) Arena scratch = {0};
    Choice choice = {.arena = &scratch, .hand_in = hand_in, .submit = submit, .error = error};
    if (candidates->count < 2)
        return true;
    if (!starter_text(&choice.starter, &scratch, hand_in->task, submit, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(rules) && candidates->count > 1; i++)
        apply(&choice, candidates, rules[i]);
    if (are_interchangeable(&choice, candidates))
        keep_shortest_path(candidates);
    return !choice.failed;
}
