#include "splice/excerpt.h"

#include "base/text.h"

const char *excerpt_seam_name(Arena *arena, const Excerpt *excerpt, const Seam *seam) {
    return arena_format(arena, "%s.cell%d", excerpt->name, seam->cell);
}

Position excerpt_position(Arena *arena, const Excerpt *excerpt, int line) {
    line += excerpt->lines_before;
    const Seam *last = NULL;
    VEC_EACH (seam, &excerpt->seams)
        if (seam->line <= line)
            last = seam;
    if (!last)
        return (Position){excerpt->name, line};
    return (Position){excerpt_seam_name(arena, excerpt, last), line - last->line + 1};
}

const char *excerpt_where(Arena *arena, const Excerpt *excerpt, int line) {
    Position position = excerpt_position(arena, excerpt, line);
    return arena_format(arena, "%s:%d", text_shown(arena, position.file), position.line);
}

Bytes line_around(Bytes text, size_t offset) {
    size_t start = offset, end = offset;
    while (start && text.data[start - 1] != '\n')
        start--;
    while (end < text.size && text.data[end] != '\n')
        end++;
    return bytes_slice(text, start, end);
}

int count_line_ends(Bytes text) {
    int count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    return count;
}
