#include "execute/by_hand_parts.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/shell.h"

#include <unistd.h>

const char *hand_replaced(Arena *arena, const char *text, const char *word, const char *by) {
    Buf out = {0};
    for (const char *at; (at = strstr(text, word)); text = at + strlen(word))
        buf_format(&out, "%.*s%s", (int)(at - text), text, by);
    buf_add_text(&out, text);
    return buf_finish(&out, arena);
}

bool hand_copy_file(const char *to, const char *from, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    return fs_read(&content, from, MAX_HAND_FILE_SIZE, error) &&
           fs_write(to, buf_bytes(&content), access(from, X_OK) == 0 ? 0755 : 0644, error);
}

static bool copy_tree(Arena *arena, const char *to, const char *from, Error *error) {
    Strings names = {0};
    if (!fs_list_tree(&names, arena, from, error))
        return false;
    VEC_EACH (name, &names)
        if (!hand_copy_file(path_join(arena, to, *name), path_join(arena, from, *name), error))
            return false;
    return true;
}

bool hand_write_loans(Arena *arena, const char *folder, const Artifacts *loans, Error *error) {
    const char *lent = path_join(arena, folder, "lent");
    VEC_EACH (loan, loans)
        if (!copy_tree(arena, path_join(arena, lent, loan->name), loan->folder, error))
            return false;
    return true;
}

Variables hand_variables_for(Arena *arena, const char *folder) {
    Variables variables = {0};
    variables_set(arena, &variables, "root", folder);
    variables_set(arena, &variables, "lent", path_join(arena, folder, "lent"));
    return variables;
}

bool hand_write_environment(Arena *arena, const char *folder, const char *name,
                            const Strings *settings, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    Variables variables = hand_variables_for(arena, folder);
    Strings filled = {0};
    variables_fill(&filled, arena, &variables, settings);
    VEC_EACH (setting, &filled)
        buf_format(&text, "export %s\n", shell_word(arena, *setting));
    return fs_write(path_join(arena, folder, name), buf_bytes(&text), 0644, error);
}

const char *hand_opening(Arena *arena, const char *folder, const char *below,
                         const char *environment) {
    Buf up = {0};
    Strings steps = {0};
    strings_split(arena, &steps, below, "/");
    for (size_t i = 0; i < steps.count; i++)
        buf_add_text(&up, "../");
    return arena_format(arena, "(cd %s && . %s%s",
                        shell_word(arena, path_join(arena, folder, below)), buf_finish(&up, arena),
                        environment);
}

const char *hand_joined(Arena *arena, const Strings *words) {
    Buf line = {0};
    VEC_EACH (word, words)
        buf_format(&line, "%s%s", line.size ? " " : "", shell_word(arena, *word));
    return buf_finish(&line, arena);
}
