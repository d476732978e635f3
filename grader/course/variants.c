// The hand-ins that belong to a task: its reference, its starter and its wrong variants.
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "course/diagnose.h"
#include "course/loader.h"

enum { DECLARATION_LINES = 20, MAX_VARIANT_SIZE = 64 * MIB };

static const char *const VERDICTS[] = {"passed",
                                       "wrong_answer",
                                       "compile_error",
                                       "runtime_error",
                                       "timeout",
                                       "deadlock",
                                       "memory_limit",
                                       "output_limit",
                                       "rule_violation",
                                       "flaky",
                                       "too_slow",
                                       "missing",
                                       NULL};
static const char *const *const FAILURES = VERDICTS + 1;

static bool holds_answer(const Folder *folder, const char *name) {
    return fs_is_file(folder_path(folder, name)) ||
           fs_is_file(folder_path(folder, path_name(name)));
}

static bool find_reference(Loader *loader, const Node *submit, Error *error) {
    const char *absent = NULL;
    VEC_EACH (file, &loader->task->submit) {
        if (holds_answer(&loader->reference, file->name))
            loader->task->reference = loader->reference.path;
        else
            absent = file->name;
    }
    return !loader->task->reference || !absent ||
           fail_at(error, submit, "the solution in %s/ lacks \"%s\"", loader->reference.shown,
                   absent);
}

bool check_has_reference(const Loader *loader, const Node *node, Error *error) {
    return loader->task->reference ||
           fail_at(error, node, "this needs a reference solution; put it in %s",
                   folder_shown(&loader->reference, loader->task->submit.items[0].name));
}

static const char *default_starter(const Loader *loader) {
    const char *answer = loader->task->submit.items[0].name;
    const char *const names[] = {
        answer, arena_format(loader->arena, "starter%s", path_extension(answer)), "starter"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = folder_path(&loader->scaffold, names[i]);
        if (fs_exists(path))
            return path;
    }
    return NULL;
}

static bool read_starter(Loader *loader, const Node *root, Error *error) {
    const Node *node = node_get(root, "starter"), *verdict = node_get(root, "starter_verdict");
    TaskFile found = {.path = default_starter(loader)};
    if (node && !(node_string(&found.name, node, error) &&
                  folder_find(&found, &loader->scaffold, found.name, node, error)))
        return false;
    int index = 0;
    if (!node_choice(&index, verdict, VERDICTS, error))
        return false;
    if (!found.path)
        return !verdict || fail_at(error, verdict->key,
                                   "there is no starter in %s/; name it with "
                                   "\"starter\"",
                                   loader->scaffold.shown);
    Variant starter = {"starter", found.path, verdict ? VERDICTS[index] : NULL, NULL};
    loader->task->starter = arena_copy(loader->arena, &starter, sizeof starter);
    return true;
}

// What follows `key` at the start of a comment, as a node with its place.
static bool find_declaration(Node *out, Arena *arena, const Document *source, const char *key) {
    Bytes rest = source->text, line;
    for (size_t number = 1; number <= DECLARATION_LINES && bytes_next_line(&line, &rest);
         number++) {
        const char *found = memmem(line.data, line.size, key, strlen(key));
        if (!found)
            continue;
        size_t start = (size_t)(found - line.data);
        Bytes before = bytes_trim(bytes_slice(line, 0, start));
        if (before.size && !strchr("/*#!", before.data[before.size - 1]))
            continue;
        Bytes value = bytes_trim(bytes_slice(line, start + strlen(key), line.size));
        if (value.size >= 2 && bytes_are(bytes_slice(value, value.size - 2, value.size), "*/"))
            value = bytes_trim(bytes_slice(value, 0, value.size - 2));
        *out = (Node){.text = arena_copy(arena, value.data, value.size),
                      .document = source,
                      .start = {number, (size_t)(value.data - line.data) + 1}};
        return true;
    }
    return false;
}

static bool read_declarations(Variant *variant, const Folder *folder, const char *name,
                              Error *error) {
    SCOPED(buf_dispose) Buf bytes = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (!fs_read(&bytes, folder_path(folder, name), MAX_VARIANT_SIZE, error))
        return false;
    text_decode(&text, buf_bytes(&bytes), CODE_PAGE_WINDOWS);
    Document source = {folder_shown(folder, name), buf_bytes(&text)};
    Node node;
    if (find_declaration(&node, folder->arena, &source, "expect:")) {
        if (!names_contain(FAILURES, node.text))
            return fail_unknown(error, &node, "verdict", node.text, FAILURES);
        variant->verdict = node.text;
    }
    if (!find_declaration(&node, folder->arena, &source, "says:"))
        return true;
    variant->says = node.text;
    MatchPlace place;
    return match_validate(&place, MATCH_REGEX, bytes_of(node.text), &(MatchOptions){0}, error) ||
           fail_at(error, &node, "%s", error_text(error));
}

static bool read_folder_declarations(Variant *variant, const Folder *folder, const char *answer,
                                     Error *error) {
    Strings names = {0};
    if (fs_is_file(folder_path(folder, answer)))
        strings_add(folder->arena, &names, answer);
    Strings others = {0};
    if (!fs_list_tree(&others, folder->arena, folder->path, error))
        return false;
    strings_add_all(folder->arena, &names, &others);
    for (size_t i = 0; i < names.count && !variant->verdict && !variant->says; i++)
        if (!read_declarations(variant, folder, names.items[i], error))
            return false;
    return true;
}

static bool is_clutter(const char *name) {
    return string_ends_with(name, "~") || string_starts_with(name, "#") ||
           string_starts_with(name, "README") || string_ends_with(name, ".md");
}

static bool read_wrong(Loader *loader, Error *error) {
    Folder wrong = folder_below(&loader->reference, "wrong");
    Strings names = {0};
    if (!folder_list(&names, &wrong, error))
        return false;
    VEC_EACH (name, &names) {
        if (is_clutter(*name))
            continue;
        Folder inside = folder_below(&wrong, *name);
        Variant *variant = VEC_ADD(loader->arena, &loader->task->wrong);
        *variant = (Variant){.name = path_join(loader->arena, "wrong", *name), .path = inside.path};
        const char *answer = loader->task->submit.items[0].name;
        if (!(fs_is_folder(inside.path) ? read_folder_declarations(variant, &inside, answer, error)
                                        : read_declarations(variant, &wrong, *name, error)))
            return false;
    }
    return true;
}

bool load_variants(Loader *loader, const Node *root, Error *error) {
    return find_reference(loader, node_get(root, "submit"), error) &&
           read_starter(loader, root, error) && read_wrong(loader, error);
}
