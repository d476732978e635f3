// What a task may say, and has to, when its program runs in an interpreter or a virtual machine.
#include "course/hosted.h"

#include "base/path.h"

bool check_is_native(const Task *task, const Node *node, Error *error) {
    return !node || !task->is_hosted ||
           fail_at(error, node->key,
                   "\"%s\" needs a language that is compiled to an executable, and %s is not; "
                   "remove it",
                   node->name, task->language);
}

static bool has_file(const Task *task, const char *name) {
    VEC_EACH (file, &task->submit)
        if (string_equal(file->name, name))
            return true;
    VEC_EACH (file, &task->supplied)
        if (string_equal(file->name, name))
            return true;
    return false;
}

bool hosted_read_main(Task *task, const Node *root, Error *error) {
    const Node *node = node_get(root, "main");
    task->main = task->submit.items[0].name;
    if (node && !task->is_hosted)
        return fail_at(error, node->key,
                       "a %s program starts at its main function; remove \"main\"", task->language);
    return node_string(&task->main, node, error) &&
           (!node || has_file(task, task->main) ||
            fail_at(error, node,
                    "main names the file that is started; list \"%s\" under "
                    "submit or supplied",
                    task->main)) &&
           check_is_native(task, node_get(root, "build"), error) &&
           check_is_native(task, node_get(root, "library"), error) &&
           check_is_native(task, node_get(root, "link_flags"), error);
}

static bool is_searchable(const Task *task) {
    const char *extension = path_extension(task->submit.items[0].name);
    return string_equal(extension, ".py") || string_equal(extension, ".java");
}

static bool check_rule(const Task *task, const Node *list, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Nodes names = node_items(&scratch, task->is_hosted ? list : NULL);
    VEC_EACH (item, &names) {
        const char *name = (*item)->text;
        if (!is_searchable(task))
            return fail_at(error, list->key,
                           "pargrade cannot check \"%s\" in %s; it reads C, C++, CUDA, Java and "
                           "Python",
                           list->name, task->submit.items[0].name);
        if (string_starts_with(name, "MPI_") || string_starts_with(name, "cuda") ||
            string_starts_with(name, "nccl"))
            return fail_at(error, *item,
                           "calls of MPI, CUDA and NCCL are not watched in %s; name a function as "
                           "the student writes it, with its module if it starts like theirs "
                           "(torch.cuda.synchronize)",
                           task->language);
    }
    return true;
}

bool hosted_check_rules(const Task *task, const Node *node, Error *error) {
    return check_rule(task, node_get(node, "require"), error) &&
           check_rule(task, node_get(node, "forbid"), error);
}
