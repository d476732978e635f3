#include "client/logins.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <glib.h>

const char *logins_path(Arena *arena) {
    return path_join(arena, g_get_user_config_dir(), "pargrade/tokens.json");
}

bool logins_read(json_t **out, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    const char *path = logins_path(&arena);
    if (fs_exists(path) && !fs_read(&text, path, MIB, error))
        return false;
    *out = json_loads(text.size ? buf_text(&text) : "{}", 0, NULL);
    return json_is_object(*out) ||
           fail_input(error, "%s is damaged; remove it, and use `pargrade login` again", path);
}

bool logins_set(const char *address, const char *token, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(json_dispose) json_t *logins = NULL;
    SCOPED(buf_dispose) Buf text = {0};
    const char *path = logins_path(&arena);
    if (!logins_read(&logins, error))
        return false;
    if (token)
        json_put_text(logins, address, token);
    else if (json_object_del(logins, address) != 0)
        return fail_not_found(error, "no token is saved for %s", address);
    json_write(&text, logins, JSON_INDENT(2));
    buf_end_line(&text);
    return fs_make_folders(path_folder(&arena, path), 0700, error) &&
           fs_write(path, buf_bytes(&text), 0600, error);
}
