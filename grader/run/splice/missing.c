#include "splice/missing.h"

#include "base/path.h"
#include "base/text.h"
#include "splice/names.h"
#include "splice/notebook.h"
#include "splice/ownership.h"

#include <stdlib.h>
#include <string.h>

enum { EXPLAINED_ENTRIES = 5 };

// answer.c.txt, Answer.cpp, "answer (1).c", my_answer.c, anwser.c
static bool is_near(const char *path, const char *wanted) {
    const char *name = path_name(path);
    SCOPED(string_dispose) char *stem = xstrdup(path_name(wanted));
    stem[strlen(stem) - strlen(path_extension(stem))] = '\0';
    wanted = path_name(wanted);
    return !is_build_product(path) && (strcasestr(name, stem) || text_closest(name, &wanted, 1));
}

static bool is_any_archive(const char *path, const char *wanted) {
    (void)wanted;
    return is_archive(path);
}

static bool is_any_notebook(const char *path, const char *wanted) {
    (void)wanted;
    return is_notebook(path);
}

static bool has_same_extension(const char *path, const char *wanted) {
    return string_equal(path_extension(path), path_extension(wanted));
}

static bool is_other_source(const char *path, const char *wanted) {
    SCOPED(arena_dispose) Arena arena = {0};
    return !is_clutter(&arena, path) && has_same_extension(path, wanted);
}

static bool is_anything(const char *path, const char *wanted) {
    (void)path;
    (void)wanted;
    return true;
}

typedef struct {
    HandInFiles *hand_in;
    const char *name, *within;
    bool for_other_tasks;
    Buf clues;
} Search;

static int depth_of(const char *path) {
    int depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

// Lower is likelier: source before other files, and what tools leave behind last.
static int unlikeliness(const char *path, const char *wanted) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (is_clutter(&arena, path) || is_build_product(path))
        return 4;
    if (has_same_extension(path, wanted))
        return 0;
    return is_c_family(path) ? 1 : is_documentation(path) ? 3 : 2;
}

static int compare_likelihood(const void *left, const void *right, void *search) {
    const char *one = ((const StudentFile *)left)->entry->path;
    const char *other = ((const StudentFile *)right)->entry->path;
    const char *wanted = ((const Search *)search)->name;
    int order = unlikeliness(one, wanted) - unlikeliness(other, wanted);
    if (!order)
        order = depth_of(one) - depth_of(other);
    return order ? order : strcmp(one, other);
}

static void add_clue(Search *search, bool (*fits)(const char *path, const char *wanted),
                     const char *heading) {
    SCOPED(arena_dispose) Arena scratch = {0};
    StudentFiles files = {0};
    VEC_EACH (entry, &search->hand_in->snapshot->entries)
        if (path_is_within(entry->path, search->within) && fits(entry->path, search->name) &&
            !string_starts_with(path_name(entry->path), ".") &&
            (owner_of(search->hand_in, entry->path) == OWNER_OTHER_TASK) == search->for_other_tasks)
            VEC_ADD(&scratch, &files)->entry = entry;
    if (!files.count)
        return;
    qsort_r(files.items, files.count, sizeof *files.items, compare_likelihood, search);
    buf_format(&search->clues, "\n%s:%s", heading, list_files(&scratch, &files));
}

// A submodule, or a link without an extension, may be the folder that holds the answer.
static void add_unreadable_entries(Search *search) {
    int count = 0;
    VEC_EACH (entry, &search->hand_in->snapshot->entries) {
        bool may_hold_it = entry->kind == ENTRY_SUBMODULE ||
                           (entry->kind == ENTRY_BAD_LINK && !path_extension(entry->path)[0]) ||
                           (entry->kind != ENTRY_FILE && is_notebook(entry->path));
        if (may_hold_it && path_is_within(entry->path, search->within) &&
            count++ < EXPLAINED_ENTRIES)
            buf_format(&search->clues, "\n%s.", entry_problem(search->hand_in->arena, entry));
    }
}

void refuse_as_missing(HandInFiles *hand_in, const char *name, const char *within) {
    Arena *arena = hand_in->arena;
    Search search = {.hand_in = hand_in, .name = name, .within = within};
    if (hand_in->hint)
        buf_format(&search.clues, "\n%s.", hand_in->hint);
    add_unreadable_entries(&search);
    size_t before = search.clues.size;
    add_clue(&search, is_near, "If one of these is meant, rename it");
    if (search.clues.size == before)
        add_clue(&search, is_other_source, "If one of these is meant, rename it");
    add_clue(&search, is_any_archive,
             "Archives inside a hand-in are not opened; hand in their files");
    add_clue(&search, is_any_notebook,
             arena_format(arena, "In a notebook, begin the cell with `%%%%writefile %s`",
                          text_shown(arena, name)));
    if (!search.clues.size)
        add_clue(&search, is_anything, "It holds");
    search.for_other_tasks = true;
    add_clue(&search, search.clues.size ? has_same_extension : is_anything,
             "These belong to other tasks");
    refuse(hand_in, SPLICE_MISSING, "there is no %s in %s.%s", text_shown(arena, name),
           within[0] ? text_shown(arena, within) : "the hand-in",
           search.clues.size ? buf_text(&search.clues) : " It is empty.");
    buf_dispose(&search.clues);
}
