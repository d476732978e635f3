#include "web/web.h"

#include "base/text.h"

#include <glib.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool bind_to(int *out, const struct addrinfo *place) {
    *out = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return *out >= 0 && setsockopt(*out, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
           bind(*out, place->ai_addr, place->ai_addrlen) == 0 && listen(*out, SOMAXCONN) == 0;
}

static bool open_listener(WebOptions *out, Arena *arena, const char *address, Error *error) {
    const char *colon = strrchr(address, ':'), *shown = text_shown(arena, address);
    struct addrinfo *places, wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    guint64 number;
    if (!colon || colon == address ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, &number, NULL))
        return fail_input(error, "--listen takes HOST:PORT, such as " USUAL_ADDRESS ", not \"%s\"",
                          shown);
    bool bracketed = address[0] == '[' && colon[-1] == ']';
    const char *host =
        arena_copy(arena, address + bracketed, (size_t)(colon - address) - 2 * (size_t)bracketed);
    int status = getaddrinfo(host, colon + 1, &wanted, &places);
    if (status != 0)
        return fail_input(error, "cannot listen on %s: %s", shown, gai_strerror(status));
    bool is_bound =
        bind_to(&out->listener, places) || fail_errno(error, "cannot listen on %s", shown);
    freeaddrinfo(places);
    if (!is_bound)
        return fail_input(error, "%s; choose another address with --listen", error_text(error));
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char port[NI_MAXSERV];
    if (getsockname(out->listener, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, NULL, 0, port, sizeof port, NI_NUMERICSERV) !=
            0)
        return fail_errno(error, "cannot listen on %s", shown);
    out->local_url = arena_format(arena, "http://%.*s:%s", (int)(colon - address), address, port);
    return true;
}

// Its path goes into links and a cookie as it is.
static bool read_url(WebOptions *out, Arena *arena, const char *url, Error *error) {
    if (!g_regex_match_simple("^https?://([A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+\\])(:[0-9]+)?(/"
                              "[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*/?\\z",
                              url, 0, 0))
        return fail_input(error,
                          "--url takes the address that students open, such as "
                          "https://grader.example.edu/hpc, not \"%s\"",
                          text_shown(arena, url));
    out->url = arena_copy(arena, url, strlen(url) - string_ends_with(url, "/"));
    const char *path = strchr(strstr(out->url, "//") + 2, '/');
    out->prefix = path ? path : "";
    return true;
}

bool web_listen(WebOptions *out, Arena *arena, const char *address, const char *url,
                const Strings *proxies, Error *error) {
    *out = (WebOptions){.listener = -1, .proxies = *proxies};
    VEC_EACH (proxy, proxies)
        if (!g_hostname_is_ip_address(*proxy))
            return fail_input(error, "--proxy takes an IP address, not \"%s\"",
                              text_shown(arena, *proxy));
    return open_listener(out, arena, address, error) &&
           read_url(out, arena, url ? url : out->local_url, error);
}
