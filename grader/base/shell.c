#include "base/shell.h"

#include "base/buf.h"

#include <ctype.h>

const char *shell_word(Arena *arena, const char *text) {
    Buf quoted = {0};
    bool plain = text[0] && text[0] != '=';
    for (const char *at = text; *at; at++) {
        plain = plain && (!isascii(*at) || isalnum(*at) || strchr("-_./+=,:@", *at));
        buf_add(&quoted, *at == '\'' ? bytes_of("'\\''") : (Bytes){at, 1});
    }
    return arena_format(arena, plain ? "%s" : "'%s'", buf_finish(&quoted, arena));
}
