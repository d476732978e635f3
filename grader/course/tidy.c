#include "course/tidy.h"

#include "base/text.h"

#include <ctype.h>

#define NO_BREAK_SPACE "\u00a0"

static bool parse_surrogate(unsigned long *out, const char *text, unsigned long first) {
    if (!string_starts_with(text, "\\u") || strspn(text + 2, "0123456789abcdefABCDEF") < 4)
        return false;
    *out = strtoul((char[]){text[2], text[3], text[4], text[5], 0}, NULL, 16) - first;
    return *out < 0x400;
}

// JSON writes a character beyond U+FFFF as two escapes, YAML as one.
static void join_json_surrogates(Buf *text) {
    Bytes content = bytes_trim(buf_bytes(text));
    if (!bytes_start_with(content, "{") && !bytes_start_with(content, "["))
        return;
    Buf joined = {0};
    for (size_t at = 0, taken; at < text->size; at += taken) {
        const char *here = text->data + at;
        unsigned long high, low;
        if (parse_surrogate(&high, here, 0xD800) && parse_surrogate(&low, here + 6, 0xDC00)) {
            buf_format(&joined, "\\U%08lx", 0x10000 + (high << 10) + low);
            taken = 12;
        } else {
            taken = string_starts_with(here, "\\\\") ? 2 : 1;
            buf_add(&joined, (Bytes){here, taken});
        }
    }
    buf_dispose(text);
    *text = joined;
}

// After the punctuation inside brackets a no-break space is layout too, unless a quote came before.
static void add_value(Buf *out, Bytes value) {
    bool in_brackets = bytes_start_with(value, "{") || bytes_start_with(value, "[");
    char last = ' ';
    while (in_brackets && value.size && !strchr("\"'", value.data[0])) {
        bool no_break = bytes_start_with(value, NO_BREAK_SPACE) && strchr(" :,{[", last);
        last = *(no_break ? " " : value.data);
        buf_add_char(out, last);
        value = bytes_slice(value, no_break ? strlen(NO_BREAK_SPACE) : 1, value.size);
    }
    buf_add(out, value);
}

// Text copied from a web page has no-break spaces in its indentation and after its keys.
static void add_with_plain_layout(Buf *out, Bytes line) {
    bool after_key = false;
    while (line.size) {
        char next = line.data[0];
        bool no_break = bytes_start_with(line, NO_BREAK_SPACE);
        bool in_key = isalnum((unsigned char)next) || next == '_' || next == '-' || next == ':';
        if (!no_break && next != ' ' && (after_key || !in_key))
            break;
        after_key |= next == ':';
        buf_add(out, no_break ? bytes_of(" ") : bytes_slice(line, 0, 1));
        line = bytes_slice(line, no_break ? strlen(NO_BREAK_SPACE) : 1, line.size);
    }
    add_value(out, line);
}

void tidy_yaml(Buf *out, Bytes saved) {
    SCOPED(buf_dispose) Buf text = {0};
    text_decode(&text, saved, CODE_PAGE_WINDOWS);
    text_normalize_line_ends(&text);
    join_json_surrogates(&text);
    for (Bytes line, rest = buf_bytes(&text); bytes_next_line(&line, &rest);) {
        // libyaml takes a tab on an otherwise blank line for indentation.
        if (bytes_trim(line).size)
            add_with_plain_layout(out, line);
        buf_add_char(out, '\n');
    }
}
