// A debugger takes "answer.c:12" to the spliced answer.c, whose line 12 is the head's.
#include "execute/by_hand_parts.h"

#include "base/fs.h"
#include "base/path.h"

enum { MAX_LINES = 2000000 };

typedef struct {
    const char *name;
    VEC(Bytes) lines;
} Original;
typedef VEC(Original) Originals;

// False unless the line is `#line NUMBER "NAME"` for a name that can be written.
static bool read_mark(size_t *number, const char **name, Arena *arena, Bytes line) {
    if (!bytes_start_with(line, "#line "))
        return false;
    char *rest;
    *number =
        strtoul((char *)arena_copy(arena, line.data, line.size) + strlen("#line "), &rest, 10);
    if (!string_starts_with(rest, " \""))
        return false;
    rest += strlen(" \"");
    rest[strcspn(rest, "\"")] = '\0';
    *name = path_stays_inside(rest) && *number ? rest : NULL;
    return true;
}

static void put_line(Originals *originals, Arena *arena, const char *name, size_t number,
                     Bytes line) {
    Original *original = NULL;
    VEC_EACH (known, originals)
        original = string_equal(known->name, name) ? known : original;
    original = original ? original : VEC_ADD(arena, originals);
    original->name = name;
    while (original->lines.count < number)
        VEC_ADD(arena, &original->lines)->size = 0;
    if (line.size)
        original->lines.items[number - 1] = line;
}

bool by_hand_unsplice(const Spliced *tree, const char *folder, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Originals originals = {0};
    VEC_EACH (file, &tree->files) {
        const char *name = NULL;
        size_t number = 0;
        for (Bytes rest = file->content, line; bytes_next_line(&line, &rest);)
            if (!read_mark(&number, &name, &arena, line) && name && number < MAX_LINES)
                put_line(&originals, &arena, name, number++, line);
    }
    VEC_EACH (original, &originals) {
        SCOPED(buf_dispose) Buf text = {0};
        VEC_EACH (line, &original->lines) {
            buf_add(&text, *line);
            buf_add_char(&text, '\n');
        }
        if (!fs_write(path_join(&arena, folder, original->name), buf_bytes(&text), 0644, error))
            return false;
    }
    return fs_make_folders(folder, 0777, error);
}
