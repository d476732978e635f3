#include "execute/observe.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LINE = 400, MAX_FRAMES = 16 };

static const char *after(const char *text, const char *marker) {
    const char *at = strstr(text, marker);
    return at ? at + strlen(marker) : NULL;
}

// "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address ..." or
// "answer.c:9:5: runtime error: signed integer overflow: ...".
static const char *headline(Arena *arena, const char *line) {
    const char *kind = after(line, "ERROR: AddressSanitizer: ");
    if (kind) {
        const char *end = strstr(kind, " on ");
        size_t length = end ? (size_t)(end - kind) : strcspn(kind, ":");
        return arena_format(arena, "AddressSanitizer: %.*s", (int)length, kind);
    }
    kind = after(line, ": runtime error: ");
    return kind ? arena_format(arena, "undefined behaviour: %s", kind) : NULL;
}

// "    #1 0x55d0c2a3b1f5  (/box/lent/program/program+0x11f5)"
static void add_frame(json_t *stack, const char *line) {
    const char *offset = after(line, "/program+0x");
    json_t *frames = json_put_array(stack, "frames");
    if (offset && json_array_size(frames) < MAX_FRAMES)
        json_array_append_new(frames, json_integer((json_int_t)strtoull(offset, NULL, 16)));
}

static void add_detail(json_t *finding, Arena *arena, const char *line) {
    const char *text = json_get_text(finding, "text"), *at = strstr(line, " at 0x");
    const char *place = after(line, " is located ");
    if (at && (string_starts_with(line, "READ of") || string_starts_with(line, "WRITE of")))
        json_put_text(finding, "text",
                      arena_format(arena, "%s, %.*s", text, (int)(at - line), line));
    else if (place && strstr(place, "-byte region"))
        json_put_text(finding, "text",
                      arena_format(arena, "%s, %.*s", text, (int)strcspn(place, "[") - 1, place));
}

void observe_sanitizer(json_t *events, Arena *arena, Bytes standard_error) {
    json_t *finding = NULL, *stack = NULL;
    for (Bytes raw; bytes_next_line(&raw, &standard_error);) {
        SCOPED(buf_dispose) Buf shown = {0};
        text_escape_line(&shown, bytes_trim(raw), MAX_LINE);
        const char *line = buf_text(&shown), *text = finding ? NULL : headline(arena, line);
        if (text) {
            stack = finding = json_pack("{ssso}", "event", "finding", "text", json_text(text));
            json_array_append_new(events, finding);
        } else if (!finding) {
            continue;
        } else if (line[0] == '#' && stack) {
            add_frame(stack, line);
        } else if (string_ends_with(line, " here:") && !json_object_get(finding, "other")) {
            stack = json_pack("{ss}", "text", strstr(line, "freed") ? "freed" : "allocated");
            json_object_set_new(finding, "other", stack);
        } else if (string_starts_with(line, "SUMMARY:")) {
            return;
        } else {
            add_detail(finding, arena, line);
            stack = json_object_get(stack, "frames") ? NULL : stack;
        }
    }
}
