#include "html/html.h"

#include "base/hash.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { STEM_LENGTH = 48, MARK_LENGTH = 16, USUAL_PRECISION = 6 };

void html_dispose(Html *html) {
    buf_dispose(&html->markup);
}

static const char *entity_for(char byte) {
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

static bool is_printable_ascii(Bytes text) {
    for (size_t i = 0; i < text.size; i++)
        if ((text.data[i] < ' ' || text.data[i] > '~') && text.data[i] != '\n')
            return false;
    return true;
}

void html_text(Html *html, Bytes text, size_t limit) {
    SCOPED(buf_dispose) Buf shown = {0};
    if (text.size > limit || !is_printable_ascii(text)) {
        text_escape(&shown, text, limit);
        text = buf_bytes(&shown);
    }
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *entity = entity_for(text.data[i]);
        if (!entity)
            continue;
        buf_add(&html->markup, bytes_slice(text, start, i));
        buf_add_text(&html->markup, entity);
        start = i + 1;
    }
    buf_add(&html->markup, bytes_slice(text, start, text.size));
}

void html_append(Html *html, const Html *more) {
    buf_add(&html->markup, buf_bytes(&more->markup));
}

// `at` follows a percent sign. Returns what follows the conversion.
static const char *add_value(Html *html, const char *at, va_list *values) {
    Buf *out = &html->markup;
    int precision = USUAL_PRECISION;
    if (at[0] == '.' && at[1] >= '0' && at[1] <= '9') {
        precision = at[1] - '0';
        at += 2;
    }
    // NOLINTBEGIN(clang-analyzer-valist.Uninitialized): html_add starts the list
    if (*at == 's') {
        const char *text = va_arg(*values, const char *);
        html_text(html, bytes_of(text ? text : ""), SIZE_MAX);
    } else if (*at == 'd') {
        buf_format(out, "%d", va_arg(*values, int));
    } else if (string_starts_with(at, "zu")) {
        buf_format(out, "%zu", va_arg(*values, size_t));
    } else if (string_starts_with(at, "lld")) {
        buf_format(out, "%lld", va_arg(*values, long long));
    } else if (*at == 'f') {
        buf_format(out, "%.*f", precision, va_arg(*values, double));
    } else if (*at == 'g') {
        buf_format(out, "%.*g", precision, va_arg(*values, double));
    } else if (*at == '%') {
        buf_add_char(out, '%');
    } else {
        abort(); // a slip in a literal; going on would read the wrong values
    }
    // NOLINTEND(clang-analyzer-valist.Uninitialized)
    return at + strspn(at, "zl") + 1;
}

void html_add(Html *html, const char *markup, ...) {
    va_list values;
    va_start(values, markup);
    while (*markup) {
        size_t plain = strcspn(markup, "%");
        buf_add(&html->markup, (Bytes){markup, plain});
        markup = markup[plain] ? add_value(html, markup + plain + 1, &values) : markup + plain;
    }
    va_end(values);
}

// Windows takes these for devices, whatever their extension.
static bool is_device(const char *name) {
    bool numbered = strlen(name) == 4 && name[3] >= '0' && name[3] <= '9';
    return string_equal(name, "con") || string_equal(name, "prn") || string_equal(name, "aux") ||
           string_equal(name, "nul") ||
           (numbered && (string_starts_with(name, "com") || string_starts_with(name, "lpt")));
}

static char stem_character(char byte) {
    if (byte >= 'A' && byte <= 'Z')
        return (char)(byte - 'A' + 'a');
    if ((byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9'))
        return byte;
    return '-';
}

// No plain id has an underscore, so none can pose as another's marked name.
const char *html_file_stem(Arena *arena, const char *id) {
    Buf stem = {0};
    for (const char *at = id; *at && stem.size < STEM_LENGTH; at++)
        if (stem.size || stem_character(*at) != '-')
            buf_add_char(&stem, stem_character(*at));
    if (!stem.size || !string_equal(buf_text(&stem), id) || is_device(id)) {
        Digest digest = digest_of(bytes_of(id));
        buf_format(&stem, "_%.*s", MARK_LENGTH, digest.hex);
    }
    return buf_finish(&stem, arena);
}
