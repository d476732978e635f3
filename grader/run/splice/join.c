#include "splice/join.h"

#include <limits.h>

typedef struct {
    Buf *out;
    LineMap *map;
    Arena *arena;
    const char *file;
    int lines;
} Joiner;

static void add_lines(Joiner *joiner, const Excerpt *excerpt, int first, int last) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Bytes line, rest = excerpt->text;
    for (int number = 1; number <= last && bytes_next_line(&line, &rest); number++) {
        if (number < first)
            continue;
        Position place = excerpt_position(&scratch, excerpt, number);
        line_map_add(joiner->map, joiner->arena,
                     (Stretch){joiner->file, place.file, ++joiner->lines, place.line});
        buf_add(joiner->out, line);
        buf_add_char(joiner->out, '\n');
    }
}

void join(Buf *out, LineMap *map, Arena *arena, const SourcePart *part) {
    Joiner joiner = {out, map, arena, part->source.name, 0};
    add_lines(&joiner, &part->frame.head, 1, part->lifted_after);
    add_lines(&joiner, &part->lifted, 1, INT_MAX);
    add_lines(&joiner, &part->frame.head, part->lifted_after + 1, INT_MAX);
    add_lines(&joiner, &part->source, 1, INT_MAX);
    add_lines(&joiner, &part->frame.foot, 1, INT_MAX);
}
