// Style sheets, scripts and fonts, from the installed folders.
#include "web/routes.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/path.h"

static const Pair types[] = {{".css", "text/css; charset=utf-8"},
                             {".js", "text/javascript; charset=utf-8"},
                             {".svg", "image/svg+xml"},
                             {".woff2", "font/woff2"}};

static const char *type_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_ends_with(name, types[i].name))
            return types[i].value;
    return NULL;
}

static const char *path_of(Arena *arena, const char *name) {
    if (string_starts_with(name, "codemirror/") || string_starts_with(name, "katex/"))
        return path_installed(arena, path_join(arena, "share/pargrade/javascript", name));
    bool is_reports = string_equal(name, "style.css") || string_equal(name, "tables.js");
    return path_installed(
        arena, arena_format(arena, "share/pargrade/%s/%s", is_reports ? "html" : "web", name));
}

bool serve_asset(Exchange *exchange, Error *error) {
    const char *name = exchange->steps.items[0], *type = type_of(name);
    const char *path = path_of(&exchange->arena, name);
    if (!type || !path_stays_inside(name) || !fs_is_file(path))
        return fail_not_found(error, "there is no such file");
    if (!fs_read(&exchange->reply, path, 4 * MIB, error))
        return false;
    Digest digest = digest_of(buf_bytes(&exchange->reply));
    const char *tag = arena_format(&exchange->arena, "\"%.16s\"", digest.hex);
    bool is_known = string_equal(exchange_header(exchange, "If-None-Match"), tag);
    if (is_known)
        buf_resize(&exchange->reply, 0);
    reply_header(exchange, "ETag", "%s", tag);
    reply_header(exchange, "Cache-Control", "max-age=300");
    reply_as(exchange, is_known ? 304 : 200, type);
    return true;
}
