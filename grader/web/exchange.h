// One request and its reply. It knows nothing of the HTTP library.
#ifndef WEB_EXCHANGE_H
#define WEB_EXCHANGE_H

#include "base/json.h"
#include "base/units.h"
#include "base/url.h"
#include "html/html.h"
#include "web/web.h"

enum { LARGEST_UPLOAD = 10 * MIB, LARGEST_FORM = 16 * 1024, MOST_FIELDS = 1000 };
enum { LARGEST_WEBHOOK = 256 * 1024 };

typedef struct {
    const char *name, *value;
} Pair;

typedef VEC(Pair) Pairs;

typedef struct {
    const char *name;
    const char *file_name; // NULL unless it is a file
    Buf content;
} Field;

typedef struct {
    Arena arena;
    const WebOptions *options;
    // The request. The path is decoded, and without the prefix.
    const char *method, *path;
    const char *peer; // its IP address
    Pairs headers, query, cookies;
    VEC(Field) fields;
    Buf body;
    int64_t received; // when its last byte came
    // Once it has been routed.
    const struct Route *route;
    Strings steps;         // of the path, for the route's stars
    const char *session;   // the cookie, if that is how the visitor is known
    Credential credential; // which kind `secret` is
    const char *secret;    // by which the visitor is known, or NULL
    const char *viewed;    // the student as whom a member of staff views the site, or NULL
    Visit visit;
    // The reply.
    unsigned status; // 0 while there is none
    const char *reply_type;
    Pairs reply_headers;
    Buf reply;
    int file; // which is sent instead, and closed, unless its size is 0
    size_t file_size;
    int64_t listens_to; // the number of a submission whose events are the reply; else 0
} Exchange;

void exchange_dispose(Exchange *exchange);

// Each is NULL if absent. A header's name may have any case, and of several the last counts.
const char *exchange_header(const Exchange *exchange, const char *name);
const char *pairs_find(const Pairs *pairs, const char *name);
// NULL also if it is empty.
const char *exchange_field(const Exchange *exchange, const char *name);
bool exchange_is_for_api(const Exchange *exchange);

void reply_header(Exchange *exchange, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
// The body is what is in `reply`.
void reply_as(Exchange *exchange, unsigned status, const char *type);
// Takes the value over.
void reply_json(Exchange *exchange, unsigned status, json_t *value);
// The body is `file`, which is saved under that name and ".zip".
void reply_zip(Exchange *exchange, const char *name);
// To a path of this site.
void reply_redirect(Exchange *exchange, const char *path);
// As JSON under /api/, and else as a page.
void reply_refusal(Exchange *exchange, unsigned status, const char *format, ...) PRINTF_LIKE(3, 4);
unsigned status_of_error(const Error *error);
// What is our own fault goes to the log, and not to the visitor.
void reply_error(Exchange *exchange, const Error *error);

#endif
