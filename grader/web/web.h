// The web process: turns requests into calls of app/, and their outcomes into pages and JSON.
#ifndef WEB_WEB_H
#define WEB_WEB_H

#include "app/site.h"

typedef struct {
    int listener;
    const char *local_url; // of the address that it listens on
    const char *url;       // at which people reach it, without a slash at the end
    const char *prefix;    // that URL's path; "" for none
    Strings proxies;       // addresses of other machines whose X-Forwarded-Proto is believed
    const Notices *notices;
} WebOptions;

// Whether what is said of the whole host, such as that it speaks only TLS, is ours to say.
static inline bool web_has_own_tls_host(const WebOptions *options) {
    return string_starts_with(options->url, "https:") && !options->prefix[0];
}

// Binds "HOST:PORT". The socket outlives the web process, so that no connection is refused while
// that is started again. `url` is NULL for the address itself.
bool web_listen(WebOptions *out, Arena *arena, const char *address, const char *url,
                const Strings *proxies, Error *error);
// Serves until SIGTERM. `options` is a WebOptions.
bool web_run(CourseSite *site, void *options, Error *error);

#endif
