#include "source/location.h"

#include "base/fs.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <strings.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const char *copy_range(Arena *arena, const char *start, const char *end) {
    return arena_copy(arena, start, (size_t)(end - start));
}

static const char *percent_decode(Arena *arena, const char *start, const char *end) {
    SCOPED(buf_dispose) Buf text = {0};
    for (const char *at = start; at < end; at++) {
        char byte = *at;
        if (byte == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) &&
            isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        buf_add_char(&text, byte);
    }
    return buf_finish(&text, arena);
}

static LocationKind kind_of_scheme(const char *scheme) {
    static const struct {
        const char *scheme;
        LocationKind kind;
    } kinds[] = {
        {"file", LOCATION_FILE_URL}, {"http", LOCATION_HTTP},   {"https", LOCATION_HTTPS},
        {"ssh", LOCATION_SSH},       {"git+ssh", LOCATION_SSH}, {"git", LOCATION_GIT},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_equal(scheme, kinds[i].scheme))
            return kinds[i].kind;
    return LOCATION_UNKNOWN;
}

// Where the host ends: after "]" for an IPv6 address.
static const char *host_end(const char *host) {
    const char *bracket = host[0] == '[' ? strchr(host, ']') : NULL;
    return bracket ? bracket + 1 : host + strcspn(host, ":/?#");
}

// The "@" that ends the user and password, or NULL.
static const char *find_at_sign(const char *authority) {
    size_t length = strcspn(authority, "/");
    const char *at = memrchr(authority, '@', length), *colon = host_end(authority);
    if (at || *colon != ':')
        return at;
    // What follows the colon is no port, so it is a password with a "/" that was not escaped.
    bool is_port = colon + 1 + strspn(colon + 1, DIGITS) == authority + length;
    return is_port ? NULL : strrchr(authority, '@');
}

// Returns what follows them.
static const char *take_user_and_password(Location *out, Arena *arena, const char *authority) {
    const char *at = find_at_sign(authority);
    if (!at)
        return authority;
    const char *colon = memchr(authority, ':', (size_t)(at - authority));
    out->user = percent_decode(arena, authority, colon ? colon : at);
    out->password = colon ? percent_decode(arena, colon + 1, at) : NULL;
    return at + 1;
}

static void parse_remote_url(Location *out, Arena *arena, const char *scheme, const char *rest) {
    const char *host = take_user_and_password(out, arena, rest), *end = host_end(host);
    out->host = copy_range(arena, host, end);
    if (*end && *end != '/' && *end != '?' && *end != '#')
        out->port = copy_range(arena, end + (*end == ':'), end + strcspn(end, "/?#"));
    // A query is a browser's leftover or a token, and no part of a repository's address.
    const char *address = copy_range(arena, host, host + strcspn(host, "?#"));
    // Over HTTP a user's name alone is often a token.
    bool with_user = out->kind == LOCATION_SSH && out->user;
    const char *user =
        with_user ? copy_range(arena, rest, out->password ? strchr(rest, ':') : host - 1) : "";
    out->shown = arena_format(arena, "%s://%s%s%s", scheme, user, with_user ? "@" : "", address);
}

static void parse_url(Location *out, Arena *arena, const char *text, size_t scheme_length) {
    char *scheme = arena_copy(arena, text, scheme_length);
    for (char *at = scheme; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    const char *rest = text + scheme_length + strlen("://");
    out->kind = kind_of_scheme(scheme);
    if (out->kind != LOCATION_FILE_URL) {
        parse_remote_url(out, arena, scheme, rest);
        return;
    }
    if (string_starts_with(rest, "localhost/"))
        rest += strlen("localhost");
    out->path = fs_exists(rest) ? rest : percent_decode(arena, rest, rest + strlen(rest));
}

// "[user@host:port]:path" is how the short form names a port.
static bool parse_scp_form_with_port(Location *out, Arena *arena, const char *text) {
    const char *colon = strchr(text, ':');
    const char *end = colon ? colon + 1 + strspn(colon + 1, DIGITS) : NULL;
    if (text[0] != '[' || !end || !string_starts_with(end, "]:"))
        return false;
    const char *at = memchr(text, '@', (size_t)(colon - text));
    out->kind = LOCATION_SSH;
    out->user = at ? copy_range(arena, text + 1, at) : NULL;
    out->host = copy_range(arena, (at ? at : text) + 1, colon);
    out->port = copy_range(arena, colon + 1, end);
    return true;
}

// user@host:path, as git reads it: a colon before any slash. One letter is a Windows drive.
static void parse_scp_form(Location *out, Arena *arena, const char *text) {
    const char *at = memchr(text, '@', strcspn(text, ":/"));
    const char *host = at ? at + 1 : text, *end = host_end(host);
    if (*end != ':' || end - text < 2)
        return;
    out->kind = LOCATION_SSH;
    out->host = copy_range(arena, host, end);
    out->user = at ? copy_range(arena, text, at) : NULL;
    // user:secret@host/path is a URL that lost its scheme.
    const char *later = at ? NULL : memrchr(text, '@', strcspn(text, "/"));
    if (later)
        *out = (Location){.kind = LOCATION_UNKNOWN, .shown = later + 1};
}

Location location_parse(Arena *arena, const char *text) {
    Bytes trimmed = bytes_trim(bytes_of(text));
    const char *url = arena_copy(arena, trimmed.data, trimmed.size);
    size_t scheme_length = strspn(url, LETTERS DIGITS "+-.");
    bool is_url = scheme_length && string_starts_with(url + scheme_length, "://");
    const char *whole = is_url ? url : arena_strdup(arena, text);
    Location location = {.kind = LOCATION_PATH, .shown = whole, .path = whole};
    if (is_url)
        parse_url(&location, arena, whole, scheme_length);
    else if (!fs_exists(whole) && !parse_scp_form_with_port(&location, arena, whole))
        parse_scp_form(&location, arena, whole);
    return location;
}

bool location_is_remote(const Location *location) {
    return location->kind != LOCATION_PATH && location->kind != LOCATION_FILE_URL;
}

const char *location_repository_name(Arena *arena, const char *text) {
    Location location = location_parse(arena, text);
    if (!location.host)
        return NULL;
    const char *scheme_end = strstr(location.shown, "://");
    const char *start =
        scheme_end ? strchrnul(scheme_end + strlen("://"), '/') : strrchr(location.shown, ':') + 1;
    char *name = arena_strdup(arena, start + strspn(start, "/")), *end = name;
    for (; *end; end++)
        *end = (char)tolower((unsigned char)*end);
    while (end > name && end[-1] == '/')
        *--end = '\0';
    if (string_ends_with(name, ".git"))
        *(end - strlen(".git")) = '\0';
    return name;
}

static bool consists_of(const char *text, const char *allowed) {
    return text[0] && !text[strspn(text, allowed)];
}

bool location_check(const Location *location, Error *error) {
    if (!location->shown[0])
        return fail(error, "no path or URL is given; fill in the roster's repo column");
    if (location->kind == LOCATION_UNKNOWN)
        return fail(error,
                    "not a kind of URL that can be fetched; use a path, or a URL that starts "
                    "with https://, http://, ssh://, git:// or file://");
    if (!location_is_remote(location))
        return true;
    // Strict, so that libgit2 cannot read another host out of the URL than the one judged here.
    const char *host = location->host;
    bool sound =
        consists_of(host, host[0] == '[' ? DIGITS "abcdefABCDEF[]:." : LETTERS DIGITS "-._");
    for (const char *at = location->shown; *at; at++)
        sound = sound && !iscntrl((unsigned char)*at);
    return (sound && (!location->port || consists_of(location->port, DIGITS))) ||
           fail(error, "not a valid URL; check it for slips");
}

// By spelling alone: what a name resolves to can change between the check and the connection.
static bool is_this_machine(const char *host) {
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcasecmp(host, "localhost") == 0 || string_equal(host, "[::1]");
}

static bool is_listed(const Location *location, const Strings *hosts) {
    const char *usual_port = location->kind == LOCATION_HTTPS ? "443" : "80";
    SCOPED(string_dispose)
    char *with_port =
        xformat("%s:%s", location->host, location->port ? location->port : usual_port);
    VEC_EACH (host, hosts)
        if (strcasecmp(*host, location->host) == 0 || strcasecmp(*host, with_port) == 0)
            return true;
    return false;
}

const char *location_token_objection(const Location *location, const Strings *token_hosts) {
    if (location->kind != LOCATION_HTTPS &&
        (location->kind != LOCATION_HTTP || !is_this_machine(location->host)))
        return "a token goes over plain http only to this machine; use an https:// URL";
    if (token_hosts && token_hosts->count && !is_listed(location, token_hosts))
        return "it is not among the hosts that may be sent a token; add it if you trust it";
    return NULL;
}
