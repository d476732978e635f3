// The code that is nobody's own.
#include "similarity/corpus.h"

#include "base/fs.h"
#include "base/path.h"
#include "splice/content.h"
#include "splice/names.h"
#include "splice/script.h"

static bool is_source(const char *name) {
    return is_c_family(name) || dialect_of(name) != DIALECT_NONE;
}

// `name` tells the language.
static bool add_file(Excerpts *files, Arena *arena, const char *name, const char *path,
                     Error *error) {
    Excerpt *file = VEC_ADD(arena, files);
    file->name = name;
    return source_text_read(&file->text, arena, path, error);
}

static bool add_base(Corpus *corpus, const char *path, Error *error) {
    Arena *arena = corpus->arena;
    Strings names = {0};
    if (!fs_is_folder(path))
        return add_file(&corpus->base, arena,
                        is_source(path) ? path_name(path) : corpus->task->submit.items[0].name,
                        path, error);
    if (!fs_list_tree(&names, arena, path, error))
        return false;
    VEC_EACH (name, &names)
        if (is_source(*name) &&
            !add_file(&corpus->base, arena, *name, path_join(arena, path, *name), error))
            return false;
    return true;
}

static bool read_scaffold(Excerpts *out, Arena *arena, const Task *task, Error *error) {
    VEC_EACH (submit, &task->submit)
        if ((submit->head && !add_file(out, arena, submit->name, submit->head, error)) ||
            (submit->foot && !add_file(out, arena, submit->name, submit->foot, error)))
            return false;
    VEC_EACH (file, &task->supplied)
        if (is_source(file->name) && !add_file(out, arena, file->name, file->path, error))
            return false;
    return true;
}

static void add_prints(Corpus *corpus, const Excerpts *files, Idle idle) {
    SCOPED(arena_dispose) Arena arena = {0};
    Symbols symbols = symbols_read(&arena, files, idle);
    Prints prints = prints_in_order(&arena, &symbols);
    VEC_EACH (print, &prints)
        *VEC_ADD(corpus->arena, &corpus->given) = *print;
}

// What is idle in a starter may be put to use in an answer. And a file reads otherwise among
// others, which may define what it calls.
static void add_every_reading(Corpus *corpus, const Excerpts *files) {
    for (Idle idle = IDLE_DROPPED; idle <= IDLE_KEPT; idle++) {
        add_prints(corpus, files, idle);
        VEC_EACH (file, files)
            add_prints(corpus, &(Excerpts){file, 1, 1}, idle);
    }
}

bool corpus_add_given(Corpus *corpus, const Strings *ignored, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Task *task = corpus->task;
    Excerpts scaffold = {0};
    if (!read_scaffold(&scaffold, &arena, task, error) ||
        (task->starter && !add_base(corpus, task->starter->path, error)))
        return false;
    VEC_EACH (path, ignored) {
        size_t before = corpus->base.count;
        if (!add_base(corpus, *path, error))
            return false;
        if (corpus->base.count == before)
            return fail_input(error, "%s holds no C, C++, CUDA, Java or Python file to ignore",
                              *path);
    }
    add_every_reading(corpus, &scaffold);
    add_every_reading(corpus, &corpus->base);
    prints_make_set(&corpus->given);
    return true;
}
