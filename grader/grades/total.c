#include "grades/total.h"

#include "judge/result.h"

static const char *const flags[] = {"late",  "late_uncertain", "provisional",
                                    "stale", "outdated",       "emulated"};

static void describe_part(json_t *total, Buf *message, const Weight *weight, const json_t *result) {
    json_t *part = json_object();
    json_put_text(part, "task", weight->task);
    json_put_number(part, "weight", weight->weight);
    for (const char *const *key = (const char *const[]){"score", "max_score", NULL}; *key; key++) {
        json_t *value = json_object_get(result, *key);
        json_object_set(part, *key, value ? value : json_null());
    }
    json_put_bool(part, "excused", json_get_bool(result, "excused"));
    json_array_append_new(json_put_array(total, "parts"), part);
    buf_format(message, "%s%s ", message->size ? "; " : "", weight->task);
    if (!result)
        buf_add_text(message, "not in the roster");
    else if (json_get_bool(result, "excused"))
        buf_add_text(message, "excused");
    else if (!result_is_complete(result))
        buf_add_text(message, "open");
    else
        buf_format(message, "%g of %g", json_get_number(result, "score"),
                   json_get_number(result, "max_score"));
}

json_t *total_result(const Total *total, json_t *const *results) {
    SCOPED(buf_dispose) Buf message = {0};
    json_t *out = json_object();
    double earned = 0, counted = 0;
    bool complete = true;
    json_put_text(out, "task", total->name);
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++)
        json_put_bool(out, flags[flag], false);
    for (size_t i = 0; i < total->weights.count; i++) {
        const json_t *result = results[i];
        double weight = total->weights.items[i].weight, most = json_get_number(result, "max_score");
        describe_part(out, &message, &total->weights.items[i], result);
        if (json_get_bool(result, "excused") || (result && most <= 0))
            continue;
        complete = complete && result_is_complete(result);
        counted += weight;
        earned += result ? weight * json_get_number(result, "earned") / most : 0;
        for (size_t flag = 0; flag < COUNT_OF(flags); flag++)
            if (json_get_bool(result, flags[flag]))
                json_put_bool(out, flags[flag], true);
    }
    earned = counted > 0 ? result_rounded(earned * total->max_score / counted) : 0;
    json_object_set_new(out, "score", json_null());
    if (complete && counted > 0)
        json_put_number(out, "score", earned);
    json_put_number(out, "max_score", result_rounded(total->max_score));
    json_put_number(out, "earned", earned);
    json_put_bool(out, "complete", complete);
    json_put_bool(out, "excused", counted <= 0);
    json_put_text(out, "message", buf_text(&message));
    return out;
}
