#include "base/url.h"

#include <glib.h>
#include <string.h>

static bool is_printable(const char *text) {
    while (g_ascii_isgraph(*text) && *text != '\\')
        text++;
    return !*text;
}

static bool is_this_machine(const char *host) {
    return string_equal(host, "localhost") ||
           (string_starts_with(host, "127.") && g_hostname_is_ip_address(host));
}

const char *url_safe_origin(Arena *arena, const char *url) {
    g_autoptr(GUri) uri =
        url && is_printable(url) ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (!uri || !g_uri_get_host(uri) || g_uri_get_userinfo(uri))
        return NULL;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    const char *scheme = g_uri_get_scheme(uri);
    int port = g_uri_get_port(uri);
    if (!host[0] || host[strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789.-_")] ||
        !(string_equal(scheme, "https") || (string_equal(scheme, "http") && is_this_machine(host))))
        return NULL;
    return port < 0 ? arena_format(arena, "%s://%s", scheme, host)
                    : arena_format(arena, "%s://%s:%d", scheme, host, port);
}

const char *url_path(Arena *arena, const char *url) {
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    return arena_strdup(arena, uri ? g_uri_get_path(uri) : "");
}

const char *url_escaped(Arena *arena, const char *text) {
    g_autofree char *escaped = g_uri_escape_string(text, NULL, false);
    return arena_strdup(arena, escaped);
}

const char *url_form(Arena *arena, const char *const *fields) {
    Buf form = {0};
    for (; fields[0]; fields += 2)
        if (fields[1])
            buf_format(&form, "%s%s=%s", form.size ? "&" : "", fields[0],
                       url_escaped(arena, fields[1]));
    return buf_finish(&form, arena);
}

const char *url_with(Arena *arena, const char *url, const char *const *fields) {
    return arena_format(arena, "%s%c%s", url, strchr(url, '?') ? '&' : '?',
                        url_form(arena, fields));
}
