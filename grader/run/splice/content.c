#include "splice/content.h"

#include "base/fs.h"
#include "base/text.h"

#include <ctype.h>

enum { STRAY_NULS = 4, DOS_END_OF_FILE = 0x1A };

Bytes source_text(Arena *arena, Bytes saved) {
    Buf text = {0};
    text_decode(&text, saved, CODE_PAGE_NONE);
    text_normalize_line_ends(&text);
    if (text.size && text.data[text.size - 1] == DOS_END_OF_FILE)
        buf_resize(&text, text.size - 1);
    size_t size = text.size;
    return (Bytes){buf_finish(&text, arena), size};
}

bool source_text_read(Bytes *out, Arena *arena, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf saved = {0};
    if (!fs_read(&saved, path, SOURCE_FILE_LIMIT, error))
        return false;
    *out = source_text(arena, buf_bytes(&saved));
    return true;
}

static bool has_many_nuls(Bytes saved) {
    SCOPED(buf_dispose) Buf text = {0};
    text_decode(&text, bytes_slice(saved, 0, BINARY_SAMPLE), CODE_PAGE_NONE);
    size_t nuls = 0;
    for (size_t i = 0; i < text.size; i++)
        nuls += !text.data[i];
    return nuls > STRAY_NULS;
}

bool is_machine_code(Bytes saved) {
    return bytes_start_with(saved, "\177ELF") || bytes_start_with(saved, "\xCF\xFA\xED\xFE") ||
           bytes_start_with(saved, "\xCA\xFE\xBA\xBE") || bytes_start_with(saved, "!<arch>\n") ||
           ((bytes_start_with(saved, "MZ") || bytes_start_with(saved, "gpch")) &&
            has_many_nuls(saved));
}

const char *binary_kind(Bytes saved) {
    static const char *const kinds[][2] = {
        {"%PDF-", "a PDF document"},
        {"{\\rtf", "a rich-text (RTF) document"},
        {"PK\3\4", "a Word document or a zip archive"},
        {"\xD0\xCF\x11\xE0", "a Word document"},
        {"\x1F\x8B", "a compressed archive"},
        {"\x89PNG", "a picture"},
        {"\xFF\xD8\xFF", "a picture"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (bytes_start_with(saved, kinds[i][0]))
            return kinds[i][1];
    if (is_machine_code(saved))
        return "a compiled program";
    return has_many_nuls(saved) ? "a binary file" : NULL;
}

static size_t skip_space(Bytes text, size_t at) {
    while (at < text.size && isspace((unsigned char)text.data[at]))
        at++;
    return at;
}

bool equal_but_for_space(Bytes left, Bytes right) {
    size_t i = skip_space(left, 0), j = skip_space(right, 0);
    while (i < left.size && j < right.size && left.data[i] == right.data[j]) {
        i = skip_space(left, i + 1);
        j = skip_space(right, j + 1);
    }
    return i == left.size && j == right.size;
}
