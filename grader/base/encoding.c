#include "base/text.h"

#include <errno.h>
#include <iconv.h>

enum { UTF16_SAMPLE = 256 };

static void convert(Buf *out, Bytes bytes, const char *encoding, size_t unit) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        buf_add(out, bytes);
        return;
    }
    char *from = (char *)bytes.data;
    size_t left = bytes.size;
    while (left) {
        size_t room = 4 * left;
        char *to = buf_reserve(out, room);
        size_t result = iconv(converter, &from, &left, &to, &room);
        bool invalid = result == (size_t)-1 && errno != E2BIG;
        buf_resize(out, (size_t)(to - out->data));
        if (invalid) {
            size_t skipped = left < unit ? left : unit;
            buf_add_text(out, "\xEF\xBF\xBD");
            from += skipped;
            left -= skipped;
        }
    }
    iconv_close(converter);
}

// Mostly-ASCII text in UTF-16 has a NUL in every other byte and none between.
static bool has_nul_at_every_other(Bytes bytes, size_t offset) {
    size_t pairs = bytes_slice(bytes, 0, UTF16_SAMPLE).size / 2, nuls = 0;
    for (size_t i = 0; i < pairs; i++) {
        if (!bytes.data[2 * i + 1 - offset])
            return false;
        nuls += !bytes.data[2 * i + offset];
    }
    return bytes.size % 2 == 0 && pairs >= 2 && 4 * nuls >= 3 * pairs;
}

void text_decode_unicode(Buf *out, Bytes bytes) {
    if (bytes_start_with(bytes, "\xEF\xBB\xBF"))
        buf_add(out, bytes_slice(bytes, 3, bytes.size));
    else if (bytes_start_with(bytes, "\xFF\xFE"))
        convert(out, bytes_slice(bytes, 2, bytes.size), "UTF-16LE", 2);
    else if (bytes_start_with(bytes, "\xFE\xFF"))
        convert(out, bytes_slice(bytes, 2, bytes.size), "UTF-16BE", 2);
    else if (has_nul_at_every_other(bytes, 1))
        convert(out, bytes, "UTF-16LE", 2);
    else if (has_nul_at_every_other(bytes, 0))
        convert(out, bytes, "UTF-16BE", 2);
    else
        buf_add(out, bytes);
}

void text_decode(Buf *out, Bytes bytes) {
    SCOPED(buf_dispose) Buf text = {0};
    text_decode_unicode(&text, bytes);
    if (utf8_is_valid(buf_bytes(&text)))
        buf_add(out, buf_bytes(&text));
    else
        convert(out, buf_bytes(&text), "WINDOWS-1252", 1);
}

void text_normalize_line_ends(Buf *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++) {
        if (text->data[i] != '\r')
            text->data[kept++] = text->data[i];
        else if (text->data[i + 1] != '\n')
            text->data[kept++] = '\n';
    }
    buf_resize(text, kept);
}
