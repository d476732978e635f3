#include "course/policy.h"

#include "base/text.h"
#include "base/units.h"
#include "course/dates.h"
#include "course/keys.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

enum { DAY = 86400, MOST_STEPS = 200, MOST_RUBRIC_ITEMS = 100, MOST_POINTS = 1000000 };

static const char *trimmed(Arena *arena, const char *text, size_t size) {
    Bytes bytes = bytes_trim((Bytes){text, size});
    return arena_copy(arena, bytes.data, bytes.size);
}

bool span_parse(Span *out, const char *text) {
    static const struct {
        const char *name;
        int days;
    } units[] = {{"d", 1}, {"day", 1}, {"days", 1}, {"w", 7}, {"week", 7}, {"weeks", 7}};
    SCOPED(arena_dispose) Arena arena = {0};
    text = with_plain_spaces(&arena, text);
    size_t digits = strspn(text, "0123456789. ");
    const char *unit = trimmed(&arena, text + digits, strlen(text + digits));
    double count, seconds = 0;
    if (!unit[0] || !parse_number(&count, trimmed(&arena, text, digits)))
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_equal(unit, units[i].name))
            seconds = count * units[i].days * DAY;
    bool by_calendar = seconds > 0 && fmod(seconds, DAY) == 0;
    if ((seconds == 0 && !parse_duration(&seconds, text)) || seconds < 1 ||
        seconds > (double)MOST_LATE_DAYS * DAY)
        return false;
    out->days = by_calendar ? (int)(seconds / DAY) : 0;
    out->seconds = by_calendar ? 0 : (int64_t)seconds;
    return true;
}

int64_t span_end(const char *zone, int64_t start, Span span) {
    return span.days ? date_add_days(zone, start, span.days) : start + span.seconds;
}

static int64_t usual_length(Span span) {
    return (int64_t)span.days * DAY + span.seconds;
}

static bool node_span(Span *out, const Node *node, Error *error) {
    return span_parse(out, node->text) ||
           fail_at(
               error, node,
               "\"%s\" is not a length of time up to a year; give a unit, as in 15min, 2h or 3d",
               node->text);
}

// Without the sign, 10 could be points and 0.1 a tenth.
static bool parse_percentage(double *share, const char **rest, Arena *arena, const char *text) {
    text = with_plain_spaces(arena, text);
    const char *sign = strchr(text, '%');
    if (!sign || !parse_number(share, trimmed(arena, text, (size_t)(sign - text))))
        return false;
    *rest = trimmed(arena, sign + 1, strlen(sign + 1));
    *share /= 100;
    return *share >= 0 && *share <= 1;
}

static bool parse_period(Span *out, Arena *arena, const char *text) {
    const char *period = string_starts_with(text, "per ") ? text + strlen("per ")
                         : text[0] == '/'                 ? text + 1
                                                          : "";
    period += strspn(period, " ");
    return span_parse(out, isdigit((unsigned char)*period) ? period
                                                           : arena_format(arena, "1%s", period));
}

static bool read_rate(Policy *policy, Arena *arena, const Node *node, Error *error) {
    double share;
    const char *rest;
    Span period = {.days = 1};
    if (string_equal(node->text, "none"))
        return true;
    if (!parse_percentage(&share, &rest, arena, node->text) ||
        (rest[0] && !parse_period(&period, arena, rest)))
        return fail_at(error, node,
                       "a penalty is `20%%`, `10%% per day`, a scale such as "
                       "`{1d: 10%%, 3d: 50%%}`, or `none`");
    double steps = rest[0] && share > 0 ? ceil(1 / share - 1e-9) : 1;
    if (steps > MOST_STEPS)
        return fail_at(error, node, "a rate is at least 0.5%%; give it for a longer time");
    for (int i = 1; i <= (int)steps; i++)
        *VEC_ADD(arena, &policy->scale) =
            (LateStep){{period.days * i, period.seconds * i}, fmin(1, share * i)};
    return true;
}

static bool read_step(Policy *policy, Arena *arena, const Node *node, Error *error) {
    LateStep step;
    const char *rest;
    if (!node_span(&step.up_to, node->key, error))
        return false;
    if (!parse_percentage(&step.share, &rest, arena, node->text) || rest[0])
        return fail_at(error, node, "give the share that is lost, from 0%% to 100%%");
    const LateStep *last =
        policy->scale.count ? &policy->scale.items[policy->scale.count - 1] : NULL;
    if (last && usual_length(step.up_to) <= usual_length(last->up_to))
        return fail_at(error, node->key, "list the scale from the shortest delay to the longest");
    if (last && step.share < last->share)
        return fail_at(error, node,
                       "later work would lose less; give the share that is lost, not what is left");
    *VEC_ADD(arena, &policy->scale) = step;
    return true;
}

static bool read_penalty(Policy *policy, Arena *arena, const Node *node, Error *error) {
    if (!node)
        return true;
    memset(&policy->scale, 0, sizeof policy->scale);
    if (node->kind != NODE_MAPPING)
        return read_rate(policy, arena, node, error);
    if (node->items.count > MOST_STEPS)
        return fail_at(error, node, "a scale has at most %d steps", MOST_STEPS);
    VEC_EACH (step, &node->items)
        if (!read_step(policy, arena, *step, error))
            return false;
    return true;
}

static bool read_grace(Policy *policy, const Node *node, Error *error) {
    Span grace = {0};
    if (!node)
        return true;
    if (!string_equal(node->text, "0") && !string_equal(node->text, "none") &&
        !node_span(&grace, node, error))
        return false;
    policy->grace = usual_length(grace);
    return true;
}

static bool read_switch(bool *second, const Node *node, const char *const *both, Error *error) {
    int index = *second;
    if (!node_choice(&index, node, both, error))
        return false;
    *second = index;
    return true;
}

static bool read_budget(Policy *policy, const Node *late, bool of_task, Error *error) {
    const Node *days = node_get(late, "days");
    if (days && of_task)
        return fail_at(
            error, days->key,
            "late days are for all tasks together, so \"days\" belongs under \"late\" at "
            "the top; a task may have \"days_per_task\"");
    return node_int(&policy->late_days, days, 0, MOST_LATE_DAYS, error) &&
           node_int(&policy->late_days_here, node_get(late, "days_per_task"), 0, MOST_LATE_DAYS,
                    error) &&
           (!days || !policy->late_days || policy->scale.count ||
            fail_at(error, days->key,
                    "say what late work costs once the days are used up, as in `penalty: 100%%`"));
}

static bool read_rubric(Policy *policy, Arena *arena, const Node *rubric, Error *error) {
    if (!rubric)
        return true;
    if (rubric->kind != NODE_MAPPING || rubric->items.count > MOST_RUBRIC_ITEMS)
        return fail_at(error, rubric,
                       "a rubric gives up to %d items their points, as in {style: 2, report: 5}",
                       MOST_RUBRIC_ITEMS);
    VEC_EACH (node, &rubric->items) {
        RubricItem *item = VEC_ADD(arena, &policy->rubric);
        item->name = (*node)->name;
        if (!item->name[0] || !string_equal(text_shown(arena, item->name), item->name))
            return fail_at(error, (*node)->key, "an item's name is one line of 1 to 200 bytes");
        if (!node_number(&item->points, *node, 0, MOST_POINTS, error))
            return false;
    }
    return true;
}

bool policy_read(Policy *policy, Arena *arena, const Node *node, bool of_task, Error *error) {
    const Node *late = node_get(node, "late");
    return check_section(late, SECTION_LATE, error) &&
           read_grace(policy, node_get(late, "grace"), error) &&
           read_penalty(policy, arena, node_get(late, "penalty"), error) &&
           read_switch(&policy->of_maximum, node_get(late, "of"), KEYS("earned", "max"), error) &&
           read_switch(&policy->by_commit, node_get(late, "by"), KEYS("seen", "commit"), error) &&
           read_budget(policy, late, of_task, error) &&
           read_switch(&policy->best_attempt, node_get(node, "attempts"), KEYS("last", "best"),
                       error) &&
           read_rubric(policy, arena, node_get(node, "rubric"), error);
}

const SectionDates *policy_section(const Policy *policy, const char *name) {
    VEC_EACH (section, &policy->sections)
        if (name && strcasecmp(section->name, name) == 0)
            return section;
    return NULL;
}

Policy policy_in_section(const Policy *policy, const SectionDates *section) {
    Policy own = *policy;
    if (section) {
        own.due = section->due;
        own.closes = section->closes;
    }
    return own;
}

int64_t policy_first_due(const Policy *policy) {
    int64_t first = policy->due;
    VEC_EACH (section, &policy->sections)
        if (section->due && (!first || section->due < first))
            first = section->due;
    return first;
}

double policy_rubric_points(const Policy *policy) {
    double points = 0;
    VEC_EACH (item, &policy->rubric)
        points += item->points;
    return points;
}
