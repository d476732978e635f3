#include "course/footprint.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/raw_text.h"
#include "course/course.h"
#include "course/document.h"

#include <glib.h>

static const char *with_task(Arena *arena, const char *pattern, const char *task) {
    g_auto(GStrv) parts = g_strsplit(pattern, "{task}", 0);
    g_autofree char *filled = g_strjoinv(task, parts);
    return arena_strdup(arena, filled);
}

static void add_names(Strings *out, Arena *arena, const Node *list) {
    Nodes items = node_items(arena, list);
    VEC_EACH (item, &items) {
        const Node *name = node_get(*item, "file") ? node_get(*item, "file") : *item;
        if (name->kind == NODE_SCALAR)
            strings_add(arena, out, path_name(name->text));
    }
}

static Footprint read_footprint(Arena *arena, const Course *course, const char *task) {
    SCOPED(error_dispose) Error ignored = {0};
    Whereabouts where = course_whereabouts(course, task);
    Footprint print = {task,
                       .repo = where.repo.text ? with_task(arena, where.repo.text, task) : ""};
    const char *scaffold = arena_format(arena, "%s/scaffolds/%s", course->root, task);
    const Node *root = NULL;
    if (!document_load(&root, arena, path_join(arena, scaffold, "task.yaml"), task, &ignored))
        root = NULL;
    if (node_get(root, "folder"))
        strings_add(arena, &print.folders, node_get(root, "folder")->text);
    if (where.folder.text)
        strings_add(arena, &print.folders, with_task(arena, where.folder.text, task));
    add_names(&print.answers, arena, node_get(root, "submit"));
    add_names(&print.companions, arena, node_get(root, "also"));
    Strings names = {0};
    if (fs_list(&names, arena, scaffold, &ignored))
        strings_add_all(arena, &print.companions, &names);
    return print;
}

Footprints footprints_read(Arena *arena, const Course *course) {
    Footprints all = {0};
    VEC_EACH (task, &course->task_names) {
        Footprint print = read_footprint(arena, course, *task);
        *VEC_ADD(arena, &all) = print;
    }
    return all;
}

json_t *footprints_to_json(const Footprints *footprints) {
    json_t *list = json_array();
    VEC_EACH (print, footprints)
        json_array_append_new(
            list, json_pack("[ooooo]", json_raw_text(print->task), json_raw_text(print->repo),
                            json_raw_texts(&print->folders), json_raw_texts(&print->answers),
                            json_raw_texts(&print->companions)));
    return list;
}

Footprints footprints_from_json(Arena *arena, const json_t *list) {
    Footprints all = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        Footprint print = {json_to_raw_text(arena, json_array_get(row, 0)),
                           json_to_raw_text(arena, json_array_get(row, 1)),
                           json_to_raw_texts(arena, json_array_get(row, 2)),
                           json_to_raw_texts(arena, json_array_get(row, 3)),
                           json_to_raw_texts(arena, json_array_get(row, 4))};
        if (print.task && print.repo)
            *VEC_ADD(arena, &all) = print;
    }
    return all;
}
