// Checks the record of a counted run. The program can write it too, so nothing is copied unchecked.
#include "execute/observe.h"

#include "base/text.h"
#include "base/units.h"

enum { MAX_TEXT = 400, MAX_WORKERS = 4096, MAX_ROWS = 64, MAX_SPANS = 200, MAX_ADVICE = 16 };
enum { MAX_WEIGHT = 1000 };
#define MAX_RECORD_SIZE (2 * MIB)
#define MAX_NUMBER (((int64_t)1 << 53) - 1)

static int64_t checked_number(const json_t *raw, int64_t most) {
    int64_t number = json_integer_value(raw);
    return number < 0 ? 0 : number > most ? most : number;
}

static void copy_number(json_t *out, const json_t *raw, const char *key, int64_t most) {
    json_put_integer(out, key, checked_number(json_object_get(raw, key), most));
}

static void copy_text(json_t *out, const json_t *raw, const char *key) {
    SCOPED(buf_dispose) Buf shown = {0};
    const char *text = json_get_text(raw, key);
    text_escape_line(&shown, bytes_of(text ? text : ""), MAX_TEXT);
    json_put_text(out, key, buf_text(&shown));
}

static void copy_frames(json_t *out, const json_t *raw) {
    const json_t *frame = json_array_get(json_object_get(raw, "frames"), 0);
    if (json_is_integer(frame))
        json_array_append_new(json_put_array(out, "frames"),
                              json_integer(checked_number(frame, UINT32_MAX)));
}

static json_t *checked_seat(const json_t *raw, int ranks) {
    json_t *seat = json_object();
    copy_number(seat, raw, "rank", ranks - 1);
    copy_number(seat, raw, "thread", MAX_WORKERS - 1);
    return seat;
}

static json_t *checked_worker(const json_t *raw, int ranks) {
    json_t *worker = checked_seat(raw, ranks);
    copy_number(worker, raw, "work", MAX_NUMBER);
    copy_frames(worker, raw);
    return worker;
}

static json_t *checked_span(const json_t *raw, int ranks) {
    (void)ranks;
    json_int_t start = checked_number(json_array_get(raw, 0), MAX_NUMBER),
               end = checked_number(json_array_get(raw, 1), MAX_NUMBER);
    return json_pack("[IIi]", start, end < start ? start : end,
                     (int)checked_number(json_array_get(raw, 2), 1));
}

// Items for which `check` gives NULL are left out.
static void copy_list(json_t *out, const json_t *raw, const char *key, size_t most,
                      json_t *(*check)(const json_t *, int), int ranks) {
    json_t *list = json_put_array(out, key);
    const json_t *item;
    size_t index;
    json_array_foreach (json_object_get(raw, key), index, item)
        if (index < most)
            json_array_append_new(list, check(item, ranks));
}

static json_t *checked_row(const json_t *raw, int ranks) {
    json_t *row = checked_seat(raw, ranks);
    copy_list(row, raw, "spans", MAX_SPANS, checked_span, ranks);
    return row;
}

static bool is_kind_of_advice(const char *kind) {
    static const char *const kinds[] = {
        "imbalance",     "serial_root", "tiny_messages",  "handmade_collective", "critical_section",
        "false_sharing", "uncoalesced", "bank_conflict",  "divergence",          "contended_atomic",
        "few_blocks",    "block_size",  "copies_in_loop", "repeated_loads"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_equal(kind, kinds[i]))
            return true;
    return false;
}

static json_t *checked_advice(const json_t *raw, int ranks) {
    (void)ranks;
    if (!is_kind_of_advice(json_get_text(raw, "kind")) || json_get_integer(raw, "weight") < 1)
        return NULL;
    json_t *advice = json_object();
    copy_text(advice, raw, "kind");
    copy_text(advice, raw, "text");
    copy_number(advice, raw, "weight", MAX_WEIGHT);
    copy_frames(advice, raw);
    return advice;
}

static json_t *checked_figures(const json_t *raw, const char *const *keys) {
    json_t *figures = json_object();
    for (; *keys; keys++)
        copy_number(figures, raw, *keys, MAX_NUMBER);
    return figures;
}

static json_t *checked_count(const json_t *raw, int ranks) {
    static const char *const totals[] = {"work", "chain", "sent", NULL};
    static const char *const of_gpu[] = {"work", "chain", "useful", "copying", NULL};
    json_t *count = checked_figures(raw, totals);
    json_put_bool(count, "reached_foot", json_get_bool(raw, "reached_foot"));
    copy_list(count, raw, "workers", MAX_WORKERS, checked_worker, ranks);
    copy_list(count, raw, "timeline", MAX_ROWS, checked_row, ranks);
    copy_list(count, raw, "advice", MAX_ADVICE, checked_advice, ranks);
    const json_t *serial = json_object_get(raw, "serial"), *gpu = json_object_get(raw, "gpu");
    if (serial) {
        json_t *checked = checked_worker(serial, ranks);
        json_put_bool(checked, "on_gpu", json_get_bool(serial, "on_gpu"));
        json_object_set_new(count, "serial", checked);
    }
    if (gpu)
        json_object_set_new(count, "gpu", checked_figures(gpu, of_gpu));
    return count;
}

static json_t *problem(const char *why) {
    return json_pack("{ss}", "problem", why);
}

static json_t *read_count(Box *box, const RunOrder *order) {
    SCOPED(buf_dispose) Buf text = {0};
    sandbox_get(&text, box->sandbox, "probe/count.json", MAX_RECORD_SIZE);
    SCOPED(json_dispose) json_t *raw = json_loadb(buf_text(&text), text.size, 0, NULL);
    if (!json_is_object(raw))
        return problem("a rank left no record, because it did not end by exit() or by returning "
                       "from main()");
    if (!json_object_get(raw, "problem"))
        return checked_count(raw, order->ranks);
    json_t *count = json_object();
    copy_text(count, raw, "problem");
    return count;
}

void observe_count(json_t *facts, Box *box, const RunOrder *order) {
    if (toolchain_has(order->toolchain, "counted"))
        json_object_set_new(facts, "count", read_count(box, order));
}
