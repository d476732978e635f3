// One HTTP request by libcurl, whose answer is JSON. It follows no redirect.
#ifndef TRANSFER_TRANSFER_H
#define TRANSFER_TRANSFER_H

#include "base/error.h"
#include "base/json.h"

#include <curl/curl.h>

// Starts as {0} but for `largest`, and must not move.
typedef struct {
    size_t largest; // of the body
    CURL *curl;     // for further options
    struct curl_slist *headers;
    Buf body;
    char trouble[CURL_ERROR_SIZE];
    // Of the reply.
    json_t *json;     // NULL if the body is none
    long status;      // 0 if no whole reply came
    long retry_after; // in seconds; 0 if it does not say
} Transfer;

bool transfer_begin(Transfer *transfer, const char *url, Error *error);
// A value that is NULL, or has more than one line, is left out.
void transfer_add_header(Transfer *transfer, const char *name, const char *value);
// Any status is an answer. `whom` names the other site in the error.
bool transfer_run(Transfer *transfer, const char *whom, Error *error);
void transfer_dispose(Transfer *transfer);

#endif
