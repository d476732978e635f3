// One request to a site's API. Nothing that comes back is trusted.
#ifndef CLIENT_REQUEST_H
#define CLIENT_REQUEST_H

#include "base/error.h"
#include "base/json.h"
#include "base/url.h"
#include "base/vec.h"

typedef struct {
    const char *address; // from address_read
    const char *token;
} Login;

typedef struct {
    const char *name;
    const char *file_name; // NULL unless it is a file
    Bytes content;
} FormField;

typedef VEC(FormField) Form;

typedef struct {
    const char *path; // after /api/v1
    const Form *form; // NULL for a GET
    const char *key;  // with which the site knows a form that is sent again
    // For a stream of events, which leaves the reply without JSON.
    void (*on_event)(const json_t *event, void *context);
    void *context;
} ApiRequest;

typedef struct {
    json_t *json;
    long status;      // 0 if no whole reply came
    bool was_sent;    // false if the site cannot have seen the request
    long retry_after; // in seconds; 0 if it does not say
} ApiReply;

void api_reply_dispose(ApiReply *reply);

// Any status but 200 and 201 is an error; one that may pass is ERROR_SYSTEM. It follows no
// redirect.
bool api_request(ApiReply *out, const Login *login, const ApiRequest *request, Error *error);

#endif
