#include "course/marking.h"

#include "course/keys.h"

bool marking_read(MarkingRules *rules, const Node *node, Error *error) {
    if (!node_check_keys(node, KEYS("anonymous", "regrades"), error))
        return false;
    const Node *window = node_get(node, "regrades");
    if (window && string_equal(window->text, "none"))
        rules->regrades = (Span){0};
    else if (window && !span_parse(&rules->regrades, window->text))
        return fail_at(error, window,
                       "\"regrades\" takes the time after the release in which students may ask, "
                       "such as 7d, or none");
    return node_bool(&rules->is_anonymous, node_get(node, "anonymous"), error);
}
