#include "author/arguments.h"

#include "author/words.h"

#define SPACES " \t\n"

bool command_line_split(Strings *out, Arena *arena, const char *text) {
    char quote = '\0';
    for (const char *at = text; *(at += strspn(at, SPACES));) {
        Buf word = {0};
        for (; *at && (quote || !strchr(SPACES, *at)); at++) {
            if (*at == quote)
                quote = '\0';
            else if (!quote && strchr("\"'", *at))
                quote = *at;
            else
                buf_add_char(&word, *at);
        }
        *VEC_ADD(arena, out) = buf_finish(&word, arena);
    }
    return !quote;
}

void command_line_write(Buf *out, const Strings *words) {
    SCOPED(arena_dispose) Arena arena = {0};
    for (size_t i = 0; i < words->count; i++) {
        Buf word = {0};
        for (const char *at = words->items[i]; *at; at++)
            buf_format(&word, "%c%.*s", *at, *at == '{' || *at == '}', at);
        buf_format(out, "%s%s%s", i ? ", " : "  args: [",
                   yaml_scalar(&arena, buf_finish(&word, &arena)),
                   i + 1 == words->count ? "]\n" : "");
    }
}
