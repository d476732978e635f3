#include "client/address.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <glib.h>

static void url_dispose(CURLU **url) {
    curl_url_cleanup(*url);
}

static char *part_of(Arena *arena, CURLU *url, CURLUPart part) {
    char *text = NULL;
    curl_url_get(url, part, &text, CURLU_NO_DEFAULT_PORT);
    char *copy = text ? arena_strdup(arena, text) : NULL;
    curl_free(text);
    return copy;
}

static bool is_this_machine(const char *host) {
    struct in_addr address;
    return string_equal(host, "localhost") || string_equal(host, "[::1]") ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

// A message may quote the address, so it must not hold a password or a link's secret.
static bool is_plain(Arena *arena, CURLU *url) {
    const char *scheme = part_of(arena, url, CURLUPART_SCHEME);
    return (string_equal(scheme, "http") || string_equal(scheme, "https")) &&
           !part_of(arena, url, CURLUPART_USER) && !part_of(arena, url, CURLUPART_QUERY) &&
           !part_of(arena, url, CURLUPART_FRAGMENT);
}

bool address_read(const char **out, Arena *arena, const char *text, Error *error) {
    SCOPED(url_dispose) CURLU *url = curl_url();
    if (!string_equal(text_shown(arena, text), text) ||
        curl_url_set(url, CURLUPART_URL, text, CURLU_DEFAULT_SCHEME) != CURLUE_OK ||
        !is_plain(arena, url))
        return fail_input(error, "that is not a site's address; give one such as "
                                 "https://grader.example.edu/hpc, with no user, \"?\" or \"#\"");
    char *host = part_of(arena, url, CURLUPART_HOST);
    for (char *at = host; *at; at++)
        *at = g_ascii_tolower(*at);
    curl_url_set(url, CURLUPART_HOST, host, 0);
    const char *whole = part_of(arena, url, CURLUPART_URL);
    *out = arena_copy(arena, whole, strlen(whole) - string_ends_with(whole, "/"));
    return string_starts_with(*out, "https:") || is_this_machine(host) ||
           fail_input(error,
                      "%s is on another machine, and plain HTTP would show your token to the "
                      "network; use the site's https address",
                      host);
}
