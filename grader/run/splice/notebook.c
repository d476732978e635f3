#include "splice/notebook.h"

#include "base/json.h"
#include "base/lexer.h"
#include "base/path.h"
#include "base/text.h"
#include "splice/content.h"
#include "splice/names.h"

#include <string.h>

enum { CELL_LIMIT = 1000, SHOWN_LINE_LIMIT = 60 };

typedef struct {
    const char *notebook;
    const char *name; // NULL for %%cu
    Buf text;
    Cell cell;
} CellFile;
typedef VEC(CellFile) CellFiles;

typedef struct {
    bool holds_source, appends;
    const char *name;
} Magic;

bool is_notebook(const char *path) {
    return has_extension(path, ".ipynb");
}

static Magic read_magic(Arena *arena, Bytes line) {
    Strings words = {0};
    strings_split(arena, &words, arena_copy(arena, line.data, line.size), " \t\"'");
    if (!words.count)
        return (Magic){0};
    bool writes = word_is_among(bytes_of(words.items[0]), "%%writefile %%file");
    Magic magic = {0};
    for (size_t i = 1; i < words.count; i++) {
        Bytes word = bytes_of(words.items[i]);
        if (writes && word_is_among(word, "-a --append"))
            magic.appends = true;
        else if (writes ? !magic.name : word_is_among(bytes_of(words.items[i - 1]), "-n --name"))
            magic.name = words.items[i];
    }
    magic.holds_source =
        writes ? magic.name != NULL
               : word_is_among(bytes_of(words.items[0]), "%%cu %%cuda %%cuda_group_save");
    return magic;
}

static Bytes cell_source(Arena *arena, const json_t *cell) {
    SCOPED(buf_dispose) Buf text = {0};
    const json_t *source = json_object_get(cell, "source");
    size_t count = json_is_array(source) ? json_array_size(source) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *part = json_is_array(source) ? json_array_get(source, i) : source;
        buf_add(&text, (Bytes){json_string_value(part), json_string_length(part)});
    }
    return source_text(arena, buf_bytes(&text));
}

static const char *label_cell(Arena *arena, const char *notebook, int number, Bytes magic,
                              Bytes code) {
    Buf label = {0};
    buf_format(&label, "%s, cell %d: ", text_shown(arena, notebook), number);
    text_escape_line(&label, bytes_trim(magic), SHOWN_LINE_LIMIT);
    buf_add_text(&label, " | ");
    text_escape_line(&label, line_around(bytes_trim(code), 0), SHOWN_LINE_LIMIT);
    return buf_finish(&label, arena);
}

static CellFile *last_writer(CellFiles *drafts, const char *notebook, const char *name) {
    CellFile *last = NULL;
    VEC_EACH (draft, drafts)
        if (draft->notebook == notebook && string_equal(draft->name, name))
            last = draft;
    return last;
}

// The line with the magic is left empty, so that lines keep the numbers they have in the cell.
static void add_cell(Arena *arena, CellFiles *drafts, const char *notebook, int number,
                     Bytes source) {
    Bytes line = {"", 0}, code = source;
    int lines_before = 0;
    while (!bytes_trim(line).size && bytes_next_line(&line, &code))
        lines_before++;
    Magic magic = read_magic(arena, line);
    if (!magic.holds_source)
        return;
    CellFile *draft = magic.appends ? last_writer(drafts, notebook, magic.name) : NULL;
    if (draft) {
        *VEC_ADD(arena, &draft->cell.seams) =
            (Seam){count_line_ends(buf_bytes(&draft->text)) + 1, number};
    } else {
        draft = VEC_ADD(arena, drafts);
        *draft = (CellFile){.notebook = notebook, .name = magic.name};
        draft->cell.notebook = notebook;
        draft->cell.label = label_cell(arena, notebook, number, line, code);
    }
    for (; lines_before; lines_before--)
        buf_add_char(&draft->text, '\n');
    buf_add(&draft->text, code);
    buf_end_line(&draft->text);
}

// A damaged notebook only matters if nothing else is found, so it leaves a hint.
static bool read_notebook(CellFiles *drafts, HandInFiles *hand_in, StudentFile file, Error *error) {
    Arena *arena = hand_in->arena;
    SCOPED(buf_dispose) Buf saved = {0}, text = {0};
    if (!student_file_read(&saved, hand_in, file, error))
        return false;
    text_decode(&text, buf_bytes(&saved), CODE_PAGE_WINDOWS);
    buf_dispose(&saved);
    json_error_t fault = {0};
    SCOPED(json_dispose)
    json_t *root =
        json_loadb(buf_text(&text), text.size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    const json_t *cells = json_object_get(root, "cells");
    if (!json_is_array(cells))
        give_hint(hand_in,
                  arena_format(arena, "%s cannot be read as a notebook (%s); save it again",
                               text_shown(arena, file.entry->path),
                               root ? "it has no cells"
                                    : arena_format(arena, "line %d: %s", fault.line,
                                                   text_shown(arena, fault.text))));
    for (size_t i = 0; i < json_array_size(cells) && i < CELL_LIMIT; i++) {
        const json_t *cell = json_array_get(cells, i);
        if (string_equal(json_get_text(cell, "cell_type"), "code"))
            add_cell(arena, drafts, file.entry->path, (int)i + 1, cell_source(arena, cell));
    }
    if (json_array_size(cells) > CELL_LIMIT || drafts->count > CELL_LIMIT)
        refuse(hand_in, SPLICE_COMPILE_ERROR, "%s: more than %d cells are too many to be read",
               text_shown(arena, file.entry->path), CELL_LIMIT);
    return true;
}

static bool same_file_name(const char *path, const char *other) {
    return path && path_ends_with(path, path_name(other));
}

static bool may_be_answer(const Task *task, const CellFile *draft) {
    if (!draft->name)
        return true;
    VEC_EACH (submit, &task->submit)
        if (same_file_name(draft->name, submit->name))
            return false;
    VEC_EACH (supplied, &task->supplied)
        if (same_file_name(draft->name, supplied->name))
            return false;
    const char *wanted = task->submit.items[0].name;
    return is_c_family(wanted)
               ? is_c_family(draft->name) && is_header(draft->name) == is_header(wanted)
               : string_equal(path_extension(draft->name), path_extension(wanted));
}

static void add_file(HandInFiles *hand_in, CellFile *draft, const char *name) {
    Arena *arena = hand_in->arena;
    const char *folder = path_folder(arena, draft->notebook);
    // Colab's working folder is /content.
    const char *relative =
        string_starts_with(name, "/content/") ? name + strlen("/content/") : name;
    const char *path = path_follow(arena, folder, relative);
    size_t size = draft->text.size;
    draft->cell.text = (Bytes){buf_finish(&draft->text, arena), size};
    SnapshotEntry entry = {.path = path ? path : path_join(arena, folder, path_name(name)),
                           .content = digest_of(draft->cell.text),
                           .size = size};
    *VEC_ADD(arena, &hand_in->cells) =
        (StudentFile){arena_copy(arena, &entry, sizeof entry), &draft->cell};
}

bool notebooks_open(HandInFiles *hand_in, const StudentFiles *notebooks, Error *error) {
    const char *wanted = hand_in->task->submit.items[0].name;
    CellFiles drafts = {0};
    bool succeeded = true, is_named = false;
    VEC_EACH (notebook, notebooks)
        if (succeeded && !is_refused(hand_in) && notebook->entry->kind == ENTRY_FILE)
            succeeded = read_notebook(&drafts, hand_in, *notebook, error);
    VEC_EACH (draft, &drafts)
        is_named |= same_file_name(draft->name, wanted);
    VEC_EACH (draft, &drafts) {
        const char *name = !is_named && may_be_answer(hand_in->task, draft) ? wanted : draft->name;
        if (name)
            add_file(hand_in, draft, name);
        buf_dispose(&draft->text);
    }
    return succeeded;
}
