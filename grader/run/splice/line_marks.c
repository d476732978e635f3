// The file names in a preprocessor's line marks.
#include "splice/splice.h"

#include "base/path.h"
#include "splice/names.h"

#include <string.h>

// NULL for a name that needs no change, or that lies outside the tree.
static const char *name_in_tree(Arena *arena, const char *name, const char *called_in,
                                const char *root, const Spliced *tree) {
    const char *absolute = path_join(arena, called_in, name);
    if (!path_is_under(absolute, root))
        return NULL;
    const char *rest = absolute + strlen(root);
    const char *place = path_follow(arena, "", rest + strspn(rest, "/"));
    const char *known = place ? path_from(arena, tree->folder, place) : NULL;
    // The splice's own #line marks are relative to the answer's folder already.
    return name[0] == '/' || (known && strings_contain(&tree->student_names, known)) ? known : NULL;
}

void splice_rename_marks(Buf *out, Bytes preprocessed, const char *called_in, const char *root,
                         const Spliced *tree) {
    for (Bytes line; bytes_next_line(&line, &preprocessed);) {
        SCOPED(arena_dispose) Arena scratch = {0};
        const char *open = bytes_start_with(line, "# ") ? memchr(line.data, '"', line.size) : NULL;
        const char *close = open ? memrchr(line.data, '"', line.size) : NULL;
        const char *name = NULL;
        if (close != open)
            name =
                name_in_tree(&scratch, arena_copy(&scratch, open + 1, (size_t)(close - open - 1)),
                             called_in, root, tree);
        if (name) {
            buf_add(out, bytes_slice(line, 0, (size_t)(open + 1 - line.data)));
            buf_add_text(out, name);
            line = bytes_slice(line, (size_t)(close - line.data), line.size);
        }
        buf_add(out, line);
        buf_add_char(out, '\n');
    }
}
