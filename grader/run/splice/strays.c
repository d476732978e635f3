#include "splice/strays.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "splice/content.h"
#include "splice/names.h"
#include "splice/narrow.h"
#include "splice/notebook.h"
#include "splice/ownership.h"
#include "splice/variants.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

// A file that is not read counts as one that could be the work.
enum { READ_FILES = 1000, NAMED_FILES = 5 };
#define READ_SIZE (1 * MIB)

typedef struct {
    StudentFile file;
    Owner owner;
    bool is_inside;    // the folder that was named for this hand-in
    bool is_lookalike; // named like a submit file
    bool is_code;      // readable text that could stand in for the first submit file
} Stray;

typedef struct {
    VEC(Stray) strays;
    bool has_own_folder, has_named_folder;
    size_t reads;
} Survey;

static bool is_readable(StudentFile file) {
    return file.entry->kind == ENTRY_FILE && file.entry->size <= READ_SIZE;
}

bool is_untouched(bool *out, const HandInFiles *hand_in, StudentFile file, const SubmitFile *submit,
                  Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Bytes text, starter;
    *out = false;
    if (!is_readable(file))
        return true;
    if (!student_file_text(&text, &scratch, hand_in, file, error) ||
        !starter_text(&starter, &scratch, hand_in->task, submit, error))
        return false;
    *out = !bytes_trim(text).size || equal_but_for_space(text, starter);
    return true;
}

static bool list_task_files(HandInFiles *hand_in, Error *error) {
    static const char *const parts[] = {"scaffolds", "testcases"};
    Arena *arena = hand_in->arena;
    const Task *task = hand_in->task;
    if (hand_in->task_files.count || !task->course)
        return true;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *folder =
            arena_format(arena, "%s/%s/%s", task->course->root, parts[i], task->name);
        Strings names = {0};
        if (fs_is_folder(folder) && !fs_list_tree(&names, arena, folder, error))
            return false;
        VEC_EACH (name, &names)
            strings_add(arena, &hand_in->task_files, path_join(arena, folder, *name));
    }
    return true;
}

static bool is_copy_of(bool *out, const HandInFiles *hand_in, StudentFile file, const char *path,
                       Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    struct stat status;
    Bytes text, given;
    Digest content;
    if (stat(path, &status) != 0)
        return fail_errno(error, "cannot read %s", path);
    if (is_readable(file) && (size_t)status.st_size <= READ_SIZE) {
        if (!student_file_text(&text, &scratch, hand_in, file, error) ||
            !source_text_read(&given, &scratch, path, error))
            return false;
        *out = equal_but_for_space(text, given);
    } else if (file.entry->kind == ENTRY_FILE && (size_t)status.st_size == file.entry->size) {
        if (!digest_of_file(&content, path, error))
            return false;
        *out = digest_equal(&content, &file.entry->content);
    }
    return true;
}

bool is_given(bool *out, HandInFiles *hand_in, StudentFile file, Error *error) {
    const SubmitFile *submit = submit_named(hand_in->task, file.entry->path);
    if (!is_untouched(out, hand_in, file, submit ? submit : hand_in->task->submit.items, error) ||
        !list_task_files(hand_in, error))
        return false;
    VEC_EACH (path, &hand_in->task_files)
        if (!*out && !compare_names(path_name(*path), path_name(file.entry->path)) &&
            !is_copy_of(out, hand_in, file, *path, error))
            return false;
    return true;
}

// Notepad saves answer.c as answer.c.txt.
bool is_source_for(const SubmitFile *submit, const char *path) {
    SCOPED(string_dispose) char *name = xstrdup(path_name(path));
    if (has_extension(name, ".txt") && !has_extension(submit->name, ".txt"))
        name[strlen(name) - strlen(".txt")] = '\0';
    return is_c_family(submit->name)
               ? is_c_family(name) && is_header(name) == is_header(submit->name)
               : strcasecmp(path_extension(name), path_extension(submit->name)) == 0;
}

static bool is_plain_text_name(const char *path) {
    return (has_extension(path, ".txt") || !path_extension(path)[0]) && !is_build_file(path) &&
           !is_documentation(path);
}

static bool reads_like_code(Bytes text) {
    return (bytes_contain(text, "{") && bytes_contain(text, "}") && bytes_contain(text, ";")) ||
           (bytes_contain(text, "def ") && bytes_contain(text, "):"));
}

// answer.py or answer.docx, but not a task's sheet in answer.pdf or answer.md.
static bool has_stem_of(Arena *arena, const SubmitFile *submit, const char *path) {
    return string_equal(stem_letters(arena, path), stem_letters(arena, submit->name)) &&
           (!is_documentation(path) || has_extension(path, ".doc .docx .odt .rtf"));
}

static bool may_hold_files(const SnapshotEntry *entry) {
    return entry->kind == ENTRY_SUBMODULE || is_archive(entry->path) || is_notebook(entry->path) ||
           (entry->kind == ENTRY_BAD_LINK && !path_extension(entry->path)[0]);
}

static bool is_lookalike(Arena *arena, const Task *task, const char *path) {
    VEC_EACH (submit, &task->submit)
        if (has_stem_of(arena, submit, path) ||
            (is_source_for(submit, path) && resembles_answer(task, submit, path)))
            return true;
    return submit_named(task, path) != NULL;
}

// Many a text file is no code, and many a file without an extension is a program.
static bool look_inside(bool *counts, Stray *stray, HandInFiles *hand_in, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(buf_dispose) Buf saved = {0};
    bool given = false;
    if (!is_given(&given, hand_in, stray->file, error) ||
        (is_readable(stray->file) && !student_file_read(&saved, hand_in, stray->file, error)))
        return false;
    stray->is_code =
        is_readable(stray->file) && !binary_kind(buf_bytes(&saved)) &&
        (stray->is_code || (is_plain_text_name(stray->file.entry->path) &&
                            reads_like_code(source_text(&scratch, buf_bytes(&saved))) &&
                            !bytes_start_with(buf_bytes(&saved), "#!")));
    *counts = (*counts || stray->is_code) && !given && !is_machine_code(buf_bytes(&saved));
    return true;
}

static bool consider(Survey *survey, HandInFiles *hand_in, const SnapshotEntry *entry,
                     Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const Task *task = hand_in->task;
    const char *path = entry->path, *within = hand_in->within;
    size_t length = strlen(within);
    Stray stray = {.file = {.entry = entry},
                   .is_inside = !length || (strncasecmp(path, within, length) == 0 &&
                                            (!path[length] || path[length] == '/'))};
    survey->has_named_folder |= stray.is_inside;
    if (!submit_named(task, path) &&
        (path_name(path)[0] == '.' || is_build_product(path) || is_clutter(&scratch, path)))
        return true;
    stray.is_lookalike = is_lookalike(&scratch, task, path) || hand_in->snapshot->single_file;
    stray.is_code = is_source_for(task->submit.items, path);
    bool counts = stray.is_lookalike || stray.is_code || may_hold_files(entry);
    if (!counts && !is_plain_text_name(path))
        return true;
    stray.owner = hand_in->snapshot->single_file ? OWNER_UNKNOWN : owner_of(hand_in, path);
    survey->has_own_folder |= stray.owner == OWNER_THIS_TASK && stray.is_inside;
    if (stray.owner != OWNER_OTHER_TASK && survey->reads++ < READ_FILES &&
        !look_inside(&counts, &stray, hand_in, error))
        return false;
    if (counts)
        *VEC_ADD(hand_in->arena, &survey->strays) = stray;
    return true;
}

// Where the task has a folder in the hand-in, what lies elsewhere counts only by its name.
static bool survey_hand_in(Survey *out, HandInFiles *hand_in, Error *error) {
    *out = (Survey){0};
    VEC_EACH (entry, &hand_in->snapshot->entries)
        if (!consider(out, hand_in, entry, error))
            return false;
    size_t kept = 0;
    VEC_EACH (stray, &out->strays)
        if (stray->is_lookalike || stray->owner != OWNER_UNKNOWN ||
            !(stray->is_inside ? out->has_own_folder : out->has_named_folder))
            out->strays.items[kept++] = *stray;
    out->strays.count = kept;
    return true;
}

static bool is_asked_for_too(const Task *task, const SubmitFile *submit, const char *path) {
    bool fits = false;
    VEC_EACH (pattern, &task->also)
        fits |= fnmatch(path_name(*pattern), path_name(path), 0) == 0;
    VEC_EACH (other, &task->submit)
        fits |=
            other != submit && is_source_for(other, path) && resembles_answer(task, other, path);
    return submit_named(task, path) ||
           (fits && !(is_source_for(submit, path) && resembles_answer(task, submit, path)));
}

bool guess_answer(StudentFile *out, HandInFiles *hand_in, const SubmitFile *submit,
                  bool beside_starter, Error *error) {
    const Task *task = hand_in->task;
    bool is_first = submit == task->submit.items, has_other_tasks = false;
    Survey survey;
    StudentFiles rivals = {0};
    const Stray *only = NULL;
    if (!survey_hand_in(&survey, hand_in, error))
        return false;
    VEC_EACH (stray, &survey.strays) {
        const char *path = stray->file.entry->path;
        has_other_tasks |= stray->owner == OWNER_OTHER_TASK;
        bool is_copy = submit_named(task, path) == submit; // that lost to the starter
        if (!stray->is_inside || stray->owner == OWNER_OTHER_TASK ||
            (!is_copy && is_asked_for_too(task, submit, path)) ||
            (!is_first && !is_source_for(submit, path)))
            continue;
        *VEC_ADD(hand_in->arena, &rivals) = stray->file;
        only = stray;
    }
    if (!only || !all_identical(&rivals))
        return true;
    const char *path = only->file.entry->path;
    // Beside the starter or other tasks' work, a file by just any name is as likely a tool.
    bool needs_likeness = beside_starter || has_other_tasks || !is_first;
    bool is_like = resembles_answer(task, submit, path) && !strcasestr(path_name(path), "test");
    if ((only->is_code || !is_first) && (is_like || !needs_likeness) && !submit_named(task, path) &&
        path_is_within(path, hand_in->within) && !is_named_for_other_task(hand_in, path))
        *out = only->file;
    return true;
}

static const char *describe(Arena *arena, const SnapshotEntry *entry) {
    const char *kind = entry->kind == ENTRY_SUBMODULE     ? " (a submodule)"
                       : entry->kind == ENTRY_LFS_POINTER ? " (a Git LFS pointer)"
                       : entry->kind == ENTRY_BAD_LINK    ? " (a broken link)"
                       : entry->kind == ENTRY_TOO_LARGE   ? " (too large to be read)"
                       : is_archive(entry->path)          ? " (an archive that was not opened)"
                                                          : "";
    return arena_format(arena, "%s%s", text_shown(arena, entry->path), kind);
}

static const char *phrase_for(Arena *arena, const StudentFiles *files, const char *ending) {
    Buf phrase = {0};
    for (size_t i = 0; i < files->count && i < NAMED_FILES; i++)
        buf_format(&phrase, "%s%s",
                   !i                     ? ""
                   : i + 1 < files->count ? ", "
                                          : " or ",
                   describe(arena, files->items[i].entry));
    if (files->count > NAMED_FILES)
        buf_format(&phrase, " or %zu more", files->count - NAMED_FILES);
    if (files->count)
        buf_format(&phrase, " could be the work%s", ending);
    return files->count ? buf_finish(&phrase, arena) : NULL;
}

bool note_doubt(Spliced *out, Arena *arena, HandInFiles *hand_in, const StudentFiles *taken,
                bool only_lookalikes, Error *error) {
    Survey survey;
    StudentFiles inside = {0}, outside = {0}, foreign = {0};
    if (!survey_hand_in(&survey, hand_in, error))
        return false;
    VEC_EACH (stray, &survey.strays) {
        bool counts = !only_lookalikes || (stray->is_lookalike && stray->is_inside);
        for (size_t i = 0; only_lookalikes && counts && i < taken->count; i++)
            counts = taken->items[i].entry != stray->file.entry;
        StudentFiles *list = stray->owner == OWNER_OTHER_TASK ? &foreign
                             : stray->is_inside               ? &inside
                                                              : &outside;
        if (counts)
            *VEC_ADD(hand_in->arena, list) = stray->file;
    }
    out->outside_folder = outside.count && !inside.count;
    out->doubt = out->outside_folder
                     ? phrase_for(arena, &outside,
                                  arena_format(hand_in->arena, ", outside the folder %s",
                                               text_shown(hand_in->arena, hand_in->within)))
                     : phrase_for(arena, &inside, "");
    out->foreign =
        only_lookalikes ? NULL : phrase_for(arena, &foreign, ", though named for another task");
    return true;
}
