#include "course/totals.h"

#include "course/document.h"

enum { MOST_WEIGHT = 1000000 };

static bool read_total(Total *total, Arena *arena, const Node *node, const Strings *tasks,
                       Error *error) {
    total->name = node->name;
    if (strings_contain(tasks, total->name))
        return fail_at(error, node->key, "\"%s\" is a task; give the total another name",
                       total->name);
    if (node->kind != NODE_MAPPING || !node->items.count)
        return fail_at(error, node, "a total gives tasks their weights, as in {hw1: 40, hw2: 60}");
    VEC_EACH (item, &node->items) {
        Weight *weight = VEC_ADD(arena, &total->weights);
        weight->task = (*item)->name;
        if (!strings_contain(tasks, weight->task))
            return fail_unknown(error, (*item)->key, "task", weight->task,
                                tasks->count ? tasks->items : (const char *[]){NULL});
        if (!node_number(&weight->weight, *item, 0, MOST_WEIGHT, error))
            return false;
        if (weight->weight <= 0)
            return fail_at(error, *item, "a weight is above 0; leave the task out instead");
        total->max_score += weight->weight;
    }
    return true;
}

bool totals_read(Totals *out, Arena *arena, const Node *node, const Strings *tasks, Error *error) {
    if (!node_check_mapping(node, error))
        return false;
    for (size_t i = 0; node && i < node->items.count; i++)
        if (!read_total(VEC_ADD(arena, out), arena, node->items.items[i], tasks, error))
            return false;
    return true;
}

const Total *totals_find(const Totals *totals, const char *name) {
    VEC_EACH (total, totals)
        if (string_equal(total->name, name))
            return total;
    return NULL;
}
