#include "base/text.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#define UTF8_MARK "\xEF\xBB\xBF"

enum { SAMPLE_SIZE = 30 };

// ICU judges by the first 15 characters. It starts at a confidence of 10 and adds 10 for each
// that looks like UTF-16. More than half must, or one stray NUL would be enough.
static const char *detect_utf16(Bytes bytes) {
    Bytes sample = bytes_slice(bytes, 0, SAMPLE_SIZE);
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, sample.data, (int32_t)sample.size, &status);
    int32_t count = 0, doubtful = 10 + 5 * (int32_t)(sample.size / 2);
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &status);
    const char *found = NULL;
    for (int32_t i = 0; i < count && !found; i++) {
        const char *name = ucsdet_getName(matches[i], &status);
        if (string_starts_with(name, "UTF-16") &&
            ucsdet_getConfidence(matches[i], &status) > doubtful)
            found = string_equal(name, "UTF-16BE") ? "UTF-16BE" : "UTF-16LE";
    }
    ucsdet_close(detector);
    return found;
}

// DOS keeps its common letters below 0xC0, but for ß. Windows keeps them above.
static bool has_windows_letters(Bytes bytes) {
    bool any = false;
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte >= 0x80 && byte < 0xC0)
            return false;
        any = any || (byte >= 0xC0 && byte != 0xE1);
    }
    return any;
}

// The code page is not left to ICU: from one umlaut it cannot tell, and it does not know DOS's.
static Encoding encoding_of(Bytes bytes, CodePage page) {
    bool valid = utf8_is_valid(bytes);
    bool plain = valid && !(bytes.size && memchr(bytes.data, 0, bytes.size));
    const char *utf16 = plain ? NULL : detect_utf16(bytes);
    if (utf16) {
        bool marked = bytes_start_with(bytes, "\xFF\xFE") || bytes_start_with(bytes, "\xFE\xFF");
        return (Encoding){utf16, marked ? 2 : 0};
    }
    size_t mark = bytes.size - text_without_mark(bytes).size;
    if (valid || page == CODE_PAGE_NONE)
        return (Encoding){"UTF-8", mark};
    bool windows = page == CODE_PAGE_WINDOWS || has_windows_letters(bytes);
    return (Encoding){windows ? "windows-1252" : "cp850", mark};
}

static void convert(Buf *out, const char *to, const char *from, Bytes bytes) {
    size_t room = 3 * bytes.size;
    UErrorCode status = U_ZERO_ERROR;
    if (string_equal(to, from) || room > INT32_MAX) {
        buf_add(out, bytes);
        return;
    }
    int32_t size = ucnv_convert(to, from, buf_reserve(out, room), (int32_t)room, bytes.data,
                                (int32_t)bytes.size, &status);
    buf_resize(out, out->size + (U_SUCCESS(status) ? (size_t)size : 0));
}

Encoding text_decode(Buf *out, Bytes bytes, CodePage page) {
    Encoding encoding = encoding_of(bytes, page);
    convert(out, "UTF-8", encoding.name, bytes_slice(bytes, encoding.mark_size, bytes.size));
    return encoding;
}

void text_encode(Buf *out, Bytes text, Encoding encoding) {
    convert(out, encoding.name, "UTF-8", text);
}

Bytes text_without_mark(Bytes text) {
    return bytes_slice(text, bytes_start_with(text, UTF8_MARK) ? strlen(UTF8_MARK) : 0, text.size);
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
