// URLs of other sites.
#ifndef BASE_URL_H
#define BASE_URL_H

#include "base/buf.h"

// "https://host:port". NULL unless it is fit for secrets: HTTPS, or HTTP to this machine, in
// printable ASCII and without a user.
const char *url_safe_origin(Arena *arena, const char *url_or_null);
// "" if it is no URL.
const char *url_path(Arena *arena, const char *url);
// Each takes names and values in turn, up to a NULL name. A NULL value leaves its field out.
const char *url_form(Arena *arena, const char *const *fields);
const char *url_with(Arena *arena, const char *url, const char *const *fields);
#define FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const char *url_escaped(Arena *arena, const char *text);

#endif
