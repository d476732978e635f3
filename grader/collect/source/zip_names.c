#include "source/zip_names.h"

#include "base/text.h"

#include <iconv.h>

// DOS keeps its common letters below 0xC0, but for ß. Windows keeps them above.
static bool is_from_dos(const char *name) {
    bool other = false;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at >= 0x80 && *at < 0xC0)
            return true;
        other = other || (*at >= 0xC0 && *at != 0xE1);
    }
    return !other;
}

static bool convert_from_dos(Buf *out, const char *name) {
    iconv_t converter = iconv_open("UTF-8", "CP850");
    if ((intptr_t)converter == -1)
        return false;
    size_t left = strlen(name), size = 3 * left, room = size;
    char *from = (char *)name, *to = buf_reserve(out, room);
    bool converted = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    buf_resize(out, converted ? size - room : 0);
    return converted;
}

const char *zip_name_decoded(Arena *arena, const char *name) {
    Buf decoded = {0};
    if (utf8_is_valid(bytes_of(name)))
        return name;
    if (!is_from_dos(name) || !convert_from_dos(&decoded, name))
        text_decode(&decoded, bytes_of(name));
    return buf_finish(&decoded, arena);
}
