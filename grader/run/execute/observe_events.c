#include "execute/observe.h"

#include "base/text.h"
#include "base/units.h"

enum { MAX_TEXT = 600, MAX_FRAMES = 16 };
#define MAX_EVENTS_SIZE (256 * KIB)

// The program can write this file too, so nothing in it is copied unchecked.
static json_t *checked_copy(const json_t *raw) {
    static const char *const texts[] = {"event", "name", "text", "feature", "verdict"};
    static const char *const numbers[] = {
        "signal", "status", "seconds", "megabytes", "gpu_nanoseconds", "host_nanoseconds", "amount",
        "calls",  "bytes",  "blocks",  "threads",   "registers",       "occupancy"};
    json_t *event = json_object();
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        SCOPED(buf_dispose) Buf shown = {0};
        if (!json_get_text(raw, texts[i]))
            continue;
        text_escape_line(&shown, bytes_of(json_get_text(raw, texts[i])), MAX_TEXT);
        json_put_text(event, texts[i], buf_text(&shown));
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (json_is_number(json_object_get(raw, numbers[i])))
            json_put_number(event, numbers[i], json_get_number(raw, numbers[i]));
    size_t index;
    json_t *frame;
    json_array_foreach (json_object_get(raw, "frames"), index, frame)
        if (index < MAX_FRAMES && json_is_integer(frame))
            json_array_append(json_put_array(event, "frames"), frame);
    return event;
}

void observe_events(json_t *rank, Box *box, const RunOrder *order, int number) {
    json_t *events = json_put_array(rank, "events");
    SCOPED(buf_dispose) Buf text = {0};
    const char *path = arena_format(box->arena, "probe/rank-%d.events", number);
    if (sandbox_get(&text, box->sandbox, path, MAX_EVENTS_SIZE) == SANDBOX_FILE_CUT)
        json_put_bool(rank, "events_cut", true);
    for (Bytes line, rest = buf_bytes(&text); bytes_next_line(&line, &rest);) {
        SCOPED(json_dispose) json_t *raw = json_loadb(line.data, line.size, 0, NULL);
        const char *kind = json_get_text(raw, "event");
        if (!kind || (string_equal(kind, "call") && !order->locates_calls))
            continue;
        json_t *event = checked_copy(raw);
        if (json_is_object(json_object_get(raw, "other")))
            json_object_set_new(event, "other", checked_copy(json_object_get(raw, "other")));
        json_array_append_new(events, event);
    }
}
