#include "splice/find.h"

#include "base/path.h"
#include "base/text.h"
#include "splice/missing.h"
#include "splice/names.h"
#include "splice/narrow.h"
#include "splice/notebook.h"
#include "splice/ownership.h"
#include "splice/strays.h"

#include <string.h>

enum { NOTEBOOK_LIMIT = 100 };

typedef struct {
    HandInFiles *hand_in;
    StudentFile picked; // the hand-in's only file, or the one that staff picked
    FoundAnswers *found;
} Finder;

static bool is_taken(const Finder *finder, StudentFile file) {
    VEC_EACH (answer, &finder->found->answers)
        if (answer->entry == file.entry)
            return true;
    return false;
}

static StudentFiles free_among(const Finder *finder, StudentFiles files, const char *within) {
    size_t kept = 0;
    VEC_EACH (file, &files)
        if (path_is_within(file->entry->path, within) && !is_taken(finder, *file) &&
            (finder->picked.entry ||
             owner_of(finder->hand_in, file->entry->path) != OWNER_OTHER_TASK))
            files.items[kept++] = *file;
    files.count = kept;
    return files;
}

static StudentFiles named_within(const Finder *finder, const char *name, const char *within) {
    return free_among(finder, hand_in_files_named(finder->hand_in, finder->hand_in->arena, name),
                      within);
}

static void apply_pick(Finder *finder, const char *within) {
    HandInFiles *hand_in = finder->hand_in;
    const char *path = path_follow(hand_in->arena, "", within);
    bool exists = path && !path[0];
    VEC_EACH (entry, &hand_in->snapshot->entries) {
        if (path && path_is_under(path, entry->path) &&
            (entry->kind != ENTRY_FILE || string_equal(path, entry->path)))
            finder->picked.entry = entry;
        exists |= path && path_is_under(entry->path, path);
    }
    finder->found->is_picked = finder->picked.entry && finder->picked.entry->kind == ENTRY_FILE;
    if (!finder->picked.entry)
        hand_in->within = path ? path : within;
    if (!exists && !finder->picked.entry)
        refuse(hand_in, SPLICE_MISSING,
               "the answer is looked for in %s, but the hand-in has no such file or folder; the "
               "staff can pick another",
               text_shown(hand_in->arena, within));
}

static bool open_notebooks(Finder *finder, Error *error) {
    HandInFiles *hand_in = finder->hand_in;
    StudentFiles notebooks = {0};
    VEC_EACH (entry, &hand_in->snapshot->entries)
        if (is_notebook(entry->path) && path_is_within(entry->path, finder->hand_in->within) &&
            !is_clutter(hand_in->arena, entry->path) &&
            owner_of(hand_in, entry->path) != OWNER_OTHER_TASK)
            VEC_ADD(hand_in->arena, &notebooks)->entry = entry;
    if (notebooks.count > NOTEBOOK_LIMIT)
        refuse_as_ambiguous(hand_in, "the notebook with the answer", &notebooks);
    return notebooks_open(hand_in, &notebooks, error);
}

static StudentFiles only_cells(StudentFiles files) {
    size_t count = 0;
    while (count < files.count && files.items[count].cell)
        count++;
    files.count = count;
    return files;
}

static bool first_candidates(StudentFiles *out, Finder *finder, Error *error) {
    HandInFiles *hand_in = finder->hand_in;
    const char *name = hand_in->task->submit.items[0].name;
    const SnapshotEntry *picked = finder->picked.entry;
    if (picked) {
        *VEC_ADD(hand_in->arena, out) = finder->picked;
        if (!is_notebook(picked->path) || is_notebook(name) || picked->kind != ENTRY_FILE)
            return true;
        bool opened = notebooks_open(hand_in, out, error);
        *out = only_cells(named_within(finder, name, ""));
        return opened;
    }
    *out = named_within(finder, name, finder->hand_in->within);
    bool opened = out->count || open_notebooks(finder, error);
    *out = named_within(finder, name, finder->hand_in->within);
    return opened;
}

static StudentFiles further_candidates(const Finder *finder, const char *name) {
    Arena *arena = finder->hand_in->arena;
    const char *base = finder->found->base;
    StudentFiles files =
        free_among(finder, files_at(finder->hand_in, arena, path_join(arena, base, name)), "");
    const char *wider[] = {base, path_folder(arena, base), finder->hand_in->within, ""};
    for (size_t i = 0; i < COUNT_OF(wider) && !files.count; i++)
        files = named_within(finder, name, wider[i]);
    return files;
}

// Another homework's file of the same name must not stand in for one in a submodule.
static const SnapshotEntry *closed_task_folder(const Finder *finder, const char *candidate) {
    Arena *arena = finder->hand_in->arena;
    const char *folder = finder->hand_in->task->folder;
    if (!folder || finder->hand_in->within[0] || finder->picked.entry ||
        passes_through(arena, candidate, folder))
        return NULL;
    const SnapshotEntry *entry = snapshot_find(finder->hand_in->snapshot, path_tidy(arena, folder));
    return entry && entry->kind != ENTRY_FILE ? entry : NULL;
}

// One submit file of several may rightly be left as it was, and so may a file that a student's own
// build names.
static bool add_guess(StudentFiles *candidates, const Finder *finder, const SubmitFile *submit,
                      Error *error) {
    HandInFiles *hand_in = finder->hand_in;
    const Task *task = hand_in->task;
    bool is_starter = false;
    if (candidates->count == 1 && task->submit.count == 1 && !task->build.student_files &&
        !finder->picked.entry &&
        !is_untouched(&is_starter, hand_in, candidates->items[0], submit, error))
        return false;
    StudentFile guess = {0};
    if ((is_starter || !candidates->count) && !is_refused(hand_in) &&
        !guess_answer(&guess, hand_in, submit, is_starter, error))
        return false;
    if (guess.entry && !is_taken(finder, guess)) {
        candidates->count = 0;
        *VEC_ADD(hand_in->arena, candidates) = guess;
    }
    return true;
}

static bool choose(Finder *finder, const SubmitFile *submit, StudentFiles candidates,
                   Error *error) {
    HandInFiles *hand_in = finder->hand_in;
    if (!narrow_candidates(&candidates, hand_in, submit, error) ||
        !add_guess(&candidates, finder, submit, error))
        return false;
    if (!candidates.count) {
        refuse_as_missing(hand_in, submit->name, finder->hand_in->within);
        return true;
    }
    const SnapshotEntry *entry = candidates.items[0].entry;
    const SnapshotEntry *closed = closed_task_folder(finder, entry->path);
    if (closed || (candidates.count == 1 && entry->kind != ENTRY_FILE))
        refuse(hand_in, SPLICE_MISSING, "%s",
               entry_problem(hand_in->arena, closed ? closed : entry));
    else if (candidates.count > 1)
        refuse_as_ambiguous(hand_in, submit->name, &candidates);
    *VEC_ADD(hand_in->arena, &finder->found->answers) = candidates.items[0];
    return true;
}

// A CMakeLists.txt without project() is a subfolder's.
static bool holds_build_file(bool *holds, const HandInFiles *hand_in, const char *folder,
                             Error *error) {
    bool is_cmake = hand_in->task->build.tool == BUILD_CMAKE;
    const char *named = hand_in->task->build.file;
    const char *names[] = {named ? named : is_cmake ? "CMakeLists.txt" : "Makefile", "GNUmakefile"};
    for (size_t i = 0; i < (is_cmake || named ? 1 : COUNT_OF(names)); i++) {
        StudentFiles files =
            files_at(hand_in, hand_in->arena, path_join(hand_in->arena, folder, names[i]));
        if (!files.count || files.items[0].entry->kind != ENTRY_FILE)
            continue;
        Bytes text = bytes_of("");
        if (is_cmake && !student_file_text(&text, hand_in->arena, hand_in, files.items[0], error))
            return false;
        *holds =
            !is_cmake || strcasestr(text.data, "project(") || strcasestr(text.data, "project (");
    }
    return true;
}

static bool find_build_folder(FoundAnswers *found, HandInFiles *hand_in, Error *error) {
    Arena *arena = hand_in->arena;
    const char *start = path_folder(arena, found->answers.items[0].entry->path);
    bool holds = false;
    for (found->folder = start;; found->folder = path_folder(arena, found->folder)) {
        if (!holds_build_file(&holds, hand_in, found->folder, error))
            return false;
        if (holds || !found->folder[0])
            break;
    }
    if (!holds)
        refuse(hand_in, SPLICE_MISSING, "there is no %s beside %s or in a folder above it",
               hand_in->task->build.file                  ? hand_in->task->build.file
               : hand_in->task->build.tool == BUILD_CMAKE ? "CMakeLists.txt with a project()"
                                                          : "Makefile",
               text_shown(arena, found->answers.items[0].entry->path));
    return true;
}

bool find_answers(FoundAnswers *out, HandInFiles *hand_in, const char *within, Error *error) {
    const Task *task = hand_in->task;
    *out = (FoundAnswers){.base = "", .folder = ""};
    Finder finder = {.hand_in = hand_in, .found = out};
    if (within)
        apply_pick(&finder, within);
    if (hand_in->snapshot->single_file && hand_in->snapshot->entries.count)
        finder.picked.entry = hand_in->snapshot->entries.items;
    for (size_t i = 0; i < task->submit.count && !is_refused(hand_in); i++) {
        const SubmitFile *submit = &task->submit.items[i];
        StudentFiles candidates = i ? further_candidates(&finder, submit->name) : (StudentFiles){0};
        if ((!i && !first_candidates(&candidates, &finder, error)) ||
            !choose(&finder, submit, candidates, error))
            return false;
        if (!i && out->answers.count)
            out->base = out->folder =
                base_folder(hand_in->arena, out->answers.items[0].entry->path, submit);
    }
    hand_in->hint = NULL;
    return is_refused(hand_in) || !task->build.student_files || !out->answers.count ||
           find_build_folder(out, hand_in, error);
}
