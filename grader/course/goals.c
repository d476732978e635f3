// What a test asks for besides output: traffic and speed.
#include "base/text.h"
#include "base/units.h"
#include "course/keys.h"
#include "course/loader.h"
#include "course/settings.h"

// Answers are looked for every 25 ms.
static const double SHORTEST_CADENCE = 0.1;

// Unlike a limit, a message's size may be a bare number of bytes, and zero.
static bool read_bytes(int64_t *out, const Node *node, Error *error) {
    if (!node || (parse_integer(out, node->text) && *out >= 0))
        return true;
    size_t size = 0;
    if (!parse_size(&size, node->text))
        return fail_at(error, node, "%s takes a number of bytes or a size such as 32KiB",
                       node->name);
    *out = (int64_t)size;
    return true;
}

static bool check_bounds(int64_t least, int64_t most, const Node *upper, Error *error) {
    return most < 0 || least <= most ||
           fail_at(error, upper, "%s is below the minimum, so no program could pass", upper->name);
}

static bool read_bounds(Traffic *traffic, const Node *node, Error *error) {
    const Node *max_messages = node_get(node, "max_messages"),
               *max_bytes = node_get(node, "max_bytes");
    return node_integer(&traffic->min_messages, node_get(node, "min_messages"), 0, INT64_MAX,
                        error) &&
           node_integer(&traffic->max_messages, max_messages, 0, INT64_MAX, error) &&
           read_bytes(&traffic->min_bytes, node_get(node, "min_bytes"), error) &&
           read_bytes(&traffic->max_bytes, max_bytes, error) &&
           check_bounds(traffic->min_messages, traffic->max_messages, max_messages, error) &&
           check_bounds(traffic->min_bytes, traffic->max_bytes, max_bytes, error);
}

static bool asks_for_something(const Traffic *traffic) {
    return traffic->every_rank || traffic->sizes.count || traffic->min_messages > 0 ||
           traffic->min_bytes > 0 || traffic->max_messages >= 0 || traffic->max_bytes >= 0;
}

bool load_traffic(Run *run, Loader *loader, const Node *node, Error *error) {
    if (!node)
        return true;
    Traffic *traffic = arena_alloc(loader->arena, sizeof *traffic);
    *traffic = (Traffic){.min_messages = -1, .max_messages = -1, .min_bytes = -1, .max_bytes = -1};
    run->traffic = traffic;
    if (!check_uses_mpi(loader->task, node->key, "traffic", error) ||
        !check_section(node, SECTION_TRAFFIC, error) ||
        !node_bool(&traffic->every_rank, node_get(node, "every_rank"), error) ||
        !read_bounds(traffic, node, error))
        return false;
    Nodes sizes = node_items(loader->arena, node_get(node, "sizes"));
    VEC_EACH (size, &sizes)
        if (!read_bytes(VEC_ADD(loader->arena, &traffic->sizes), *size, error))
            return false;
    return asks_for_something(traffic) ||
           fail_at(error, node->key,
                   "this traffic asks for nothing; give it a bound, or remove it");
}

static bool read_mark(SpeedMark *mark, Arena *arena, const Node *node, Error *error) {
    if (!parse_number(&mark->measure, node->key->text) || mark->measure < 0)
        return fail_at(error, node->key,
                       "a scale maps numbers to shares, as in {1.2: 100%%, 4: 0%%}");
    Bytes text = bytes_of(with_plain_spaces(arena, node->text));
    bool percent = string_ends_with(node->text, "%");
    text = bytes_trim(bytes_slice(text, 0, text.size - percent));
    bool parsed = parse_number(&mark->share, arena_copy(arena, text.data, text.size));
    if (parsed && percent)
        mark->share /= 100;
    return (parsed && mark->share >= 0 && mark->share <= 1) ||
           fail_at(error, node, "a share is from 0%% to 100%%, or from 0 to 1");
}

static int compare_marks(const void *left, const void *right) {
    double difference = ((const SpeedMark *)left)->measure - ((const SpeedMark *)right)->measure;
    return (difference > 0) - (difference < 0);
}

static bool check_scale(const Speed *speed, const Node *node, Error *error) {
    bool falls = speed->by == SPEED_BY_REFERENCE || speed->by == SPEED_BY_CADENCE;
    for (size_t i = 1; i < speed->scale.count; i++) {
        SpeedMark low = speed->scale.items[i - 1], high = speed->scale.items[i];
        if (low.measure == high.measure)
            return fail_at(error, node, "the scale has %g twice", low.measure);
        if (falls ? high.share > low.share : high.share < low.share)
            return fail_at(error, node, "between %g and %g the slower program would earn more: %s",
                           low.measure, high.measure,
                           speed->by == SPEED_BY_CADENCE
                               ? "the measure is its slowest batch's time over \"every\""
                           : falls ? "the measure is its time over the reference's"
                                   : "a higher measure is faster");
    }
    return true;
}

static bool read_scale(Speed *speed, Arena *arena, const Node *node, Error *error) {
    if (node->kind != NODE_MAPPING || node->items.count < 2)
        return fail_at(error, node, "a scale has at least two marks, as in {1.2: 100%%, 4: 0%%}");
    for (size_t i = 0; i < node->items.count; i++)
        if (!read_mark(VEC_ADD(arena, &speed->scale), arena, node->items.items[i], error))
            return false;
    qsort(speed->scale.items, speed->scale.count, sizeof(SpeedMark), compare_marks);
    return check_scale(speed, node, error);
}

static bool read_work(Speed *speed, Arena *arena, const Node *node, Error *error) {
    Strings words = {0};
    if (!node)
        return true;
    if (node->kind != NODE_SCALAR || !node_words(&words, arena, node, error) || words.count != 2 ||
        !parse_number(&speed->work, words.items[0]) || speed->work <= 0)
        return fail_at(error, node, "work is an amount above 0 and its unit, as in 2.5e9 FLOP");
    speed->work_unit = text_shown(arena, words.items[1]);
    return true;
}

static bool read_cadence(Speed *speed, const Node *node, Error *error) {
    const Node *every, *done, *work = node_get(node, "work");
    MatchPlace place;
    if (work)
        return fail_at(error, work->key, "a cadence has no rate; remove \"work\"");
    if (!node_require(&every, node, "every", error) ||
        !node_duration(&speed->every, every, error) || !node_require(&done, node, "done", error) ||
        !node_string(&speed->done, done, error))
        return false;
    if (speed->every < SHORTEST_CADENCE)
        return fail_at(error, every, "a cadence under %g ms cannot be timed; use larger batches",
                       1e3 * SHORTEST_CADENCE);
    return match_validate(&place, MATCH_REGEX, bytes_of(speed->done), &(MatchOptions){0}, error) ||
           fail_at(error, done, "%s", error_text(error));
}

static bool read_measure(Speed *speed, Loader *loader, const Node *node, Error *error) {
    const Node *by = node_get(node, "by");
    const Node *stray = node_get(node, node_get(node, "every") ? "every" : "done");
    const Node *program = node_get(node, "program");
    if (speed->by == SPEED_BY_SERIAL && !node_require(&program, node, "program", error))
        return false;
    if (speed->by != SPEED_BY_SERIAL && program)
        return fail_at(error, program->key, "program goes with `by: serial`");
    if (speed->by == SPEED_BY_CADENCE)
        return check_has_reference(loader, by, error) && read_cadence(speed, node, error);
    if (stray)
        return fail_at(error, stray->key, "%s goes with `by: cadence`", stray->name);
    return (!speed_needs_reference(speed->by) || check_has_reference(loader, by, error)) &&
           read_work(speed, loader->arena, node_get(node, "work"), error);
}

static bool read_manner(Speed *speed, const Run *run, const Loader *loader, const Node *node,
                        Error *error) {
    const Node *timed = node_get(node, "timed"), *work = node_get(node, "work");
    bool is_timed = false;
    if (timed && speed->by != SPEED_BY_WEAK)
        return fail_at(error, timed->key, "timed goes with `by: weak`");
    if (!node_bool(&is_timed, timed, error))
        return false;
    speed->is_counted = speed->by == SPEED_BY_COUNTED || (speed->by == SPEED_BY_WEAK && !is_timed);
    if (!speed->is_counted)
        return true;
    if (loader->task->is_hosted || run->needs_real_gpu)
        return fail_at(error, node_get(node, "by"),
                       "only C, C++ and CUDA on the CPU can be counted; choose a timed measure");
    return !work || fail_at(error, work->key, "counted work has no rate; remove \"work\"");
}

bool load_speed(Run *run, Loader *loader, const Node *node, Error *error) {
    static const char *const measures[] = {[SPEED_BY_REFERENCE] = "reference",
                                           [SPEED_BY_SPEEDUP] = "speedup",
                                           [SPEED_BY_EFFICIENCY] = "efficiency",
                                           [SPEED_BY_CADENCE] = "cadence",
                                           [SPEED_BY_SERIAL] = "serial",
                                           [SPEED_BY_COUNTED] = "counted",
                                           [SPEED_BY_WEAK] = "weak",
                                           NULL};
    if (!node)
        return true;
    if (run->sanitize.count || run->repeat > 1)
        return fail_at(error, node->key, "speed cannot be measured with %s; say `%s` in this test",
                       run->sanitize.count ? "sanitize" : "repeat",
                       run->sanitize.count ? "sanitize: false" : "repeat: 1");
    const Node *by, *scale;
    int index = 0;
    if (!check_section(node, SECTION_SPEED, error) || !node_require(&by, node, "by", error) ||
        !node_choice(&index, by, measures, error) || !node_require(&scale, node, "scale", error))
        return false;
    Speed *speed = arena_alloc(loader->arena, sizeof *speed);
    speed->by = (SpeedMeasure)index;
    run->speed = speed;
    return read_manner(speed, run, loader, node, error) &&
           read_measure(speed, loader, node, error) &&
           read_scale(speed, loader->arena, scale, error);
}
