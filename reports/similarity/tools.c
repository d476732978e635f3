#include "similarity/tools.h"

#include "base/closing.h"
#include "base/fs.h"
#include "base/path.h"
#include "html/html.h"
#include "similarity/output.h"
#include "splice/names.h"
#include "splice/script.h"

#include <string.h>
#include <strings.h>

static const char *const TOOL_NAMES[TOOL_COUNT] = {"jplag", "dolos", "moss"};

typedef struct {
    const char *extension;
    const char *names[TOOL_COUNT];
} ToolLanguage;

typedef struct {
    Arena *arena;
    Tool tool;
    const ToolLanguage *language;
    const char *folder;
    Strings base, students, others; // the files that were written
    json_t *index;
} Export;

bool tool_named(Tool *out, const char *name, Error *error) {
    for (*out = 0; *out < TOOL_COUNT; ++*out)
        if (strcasecmp(name, TOOL_NAMES[*out]) == 0)
            return true;
    return fail_input(error, "--export takes jplag, dolos or moss, not \"%s\"", name);
}

// None of the tools knows CUDA, which they read as C++.
static const ToolLanguage *language_of(const char *file) {
    static const ToolLanguage c = {".c", {"c", "c", "c"}}, cpp = {".cpp", {"cpp", "cpp", "cc"}},
                              java = {".java", {"java", "java", "java"}},
                              python = {".py", {"python3", "python", "python"}};
    return dialect_of(file) == DIALECT_JAVA     ? &java
           : dialect_of(file) == DIALECT_PYTHON ? &python
           : has_extension(file, ".c")          ? &c
                                                : &cpp;
}

static bool put(const Export *export, const char *name, Bytes text, Error *error) {
    return fs_write(path_join(export->arena, export->folder, name), text, 0660, error);
}

// A student's own file names never reach a path or a command line.
static bool put_source(Export *export, Strings *written, const char *folder, const char *stem,
                       Bytes text, Error *error) {
    const char *name =
        arena_format(export->arena, "%s/%s%s", folder, stem, export->language->extension);
    strings_add(export->arena, written, name);
    return put(export, name, text, error);
}

// Dolos takes one file for each hand-in.
static bool put_joined(Export *export, Strings *written, const char *folder, const Excerpts *files,
                       Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    VEC_EACH (file, files) {
        buf_add(&text, file->text);
        buf_end_line(&text);
    }
    return !files->count || put_source(export, written, folder, "all", buf_bytes(&text), error);
}

static bool put_files(Export *export, Strings *written, const char *folder, const Excerpts *files,
                      Error *error) {
    Arena *arena = export->arena;
    if (export->tool == TOOL_DOLOS)
        return put_joined(export, written, folder, files, error);
    for (size_t i = 0; i < files->count; i++) {
        const char *name = path_name(files->items[i].name);
        const char *stem = html_file_stem(arena, arena_copy(arena, name, strcspn(name, ".")));
        if (!put_source(export, written, folder, arena_format(arena, "%zu-%s", i + 1, stem),
                        files->items[i].text, error))
            return false;
    }
    return true;
}

static bool put_work(Export *export, const Corpus *corpus, const OwnWork *work, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    bool is_outsider = work_is_outsider(work);
    const char *folder =
        path_join(&arena, is_outsider ? "others" : "students", work_stem(&arena, work));
    Excerpts files;
    json_object_set_new(export->index, folder, work_to_json(work));
    return work_read(&files, &arena, corpus, work, error) &&
           put_files(export, is_outsider ? &export->others : &export->students, folder, &files,
                     error);
}

static bool put_lists(const Export *export, Error *error) {
    SCOPED(buf_dispose) Buf index = {0}, info = {0};
    json_write(&index, export->index, JSON_INDENT(2));
    buf_end_line(&index);
    buf_add_text(&info, "filename,label\n");
    VEC_EACH (file, &export->students)
        buf_format(&info, "%s,class\n", *file);
    VEC_EACH (file, &export->others)
        buf_format(&info, "%s,other\n", *file);
    return put(export, "hand-ins.json", buf_bytes(&index), error) &&
           (export->tool != TOOL_DOLOS || put(export, "info.csv", buf_bytes(&info), error));
}

static const char *command_of(const Export *export) {
    const char *language = export->language->names[export->tool];
    Buf line = {0};
    if (export->tool == TOOL_JPLAG) {
        buf_format(&line, "java -jar jplag.jar -l %s%s%s students", language,
                   export->base.count ? " -bc starter" : "",
                   export->others.count ? " --old=others" : "");
        return buf_finish(&line, export->arena);
    }
    bool is_moss = export->tool == TOOL_MOSS;
    buf_format(&line, is_moss ? "moss -l %s -d" : "dolos run -l %s -f web", language);
    VEC_EACH (file, &export->base)
        buf_format(&line, " %s %s", is_moss ? "-b" : "--ignore", *file);
    buf_add_text(&line, is_moss ? " students/*/*" : " info.csv");
    if (is_moss && export->others.count)
        buf_add_text(&line, " others/*/*");
    return buf_finish(&line, export->arena);
}

// What an earlier export left would pass for hand-ins.
static bool make_folder(const Export *export, Error *error) {
    Strings names = {0};
    const char *folder = export->folder;
    if (fs_is_folder(folder) && !fs_list(&names, export->arena, folder, error))
        return false;
    if (names.count || (fs_exists(folder) && !fs_is_folder(folder)))
        return fail_input(error, "%s is in the way; an export needs a new or empty folder", folder);
    close_to_others(folder);
    return (make_closed_folder(folder, error) &&
            put(export, ".gitignore", bytes_of("*\n"), error)) ||
           fail_input(error, "%s; choose another folder", error_text(error));
}

bool tool_export(ToolExport *out, const Corpus *corpus, Tool tool, const char *folder,
                 Error *error) {
    SCOPED(json_dispose) json_t *index = json_object();
    Export export = {corpus->arena, tool, language_of(corpus->task->submit.items[0].name), folder,
                     .index = index};
    if (!make_folder(&export, error) ||
        !put_files(&export, &export.base, "starter", &corpus->base, error))
        return false;
    VEC_EACH (work, &corpus->works)
        if (work->state == WORK_COMPARED && !put_work(&export, corpus, work, error))
            return false;
    *out = (ToolExport){json_object_size(index), command_of(&export)};
    return put_lists(&export, error);
}
