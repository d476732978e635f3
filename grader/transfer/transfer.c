#include "transfer/transfer.h"

#include "base/authorities.h"
#include "base/text.h"

#include <glib.h>
#include <string.h>

void transfer_dispose(Transfer *transfer) {
    curl_easy_cleanup(transfer->curl);
    curl_slist_free_all(transfer->headers);
    buf_dispose(&transfer->body);
    json_dispose(&transfer->json);
}

static size_t take_body(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Transfer *transfer = context;
    buf_add(&transfer->body, (Bytes){data, size});
    return transfer->body.size <= transfer->largest ? size : 0;
}

static void *start_libcurl(void *unused) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return unused;
}

bool transfer_begin(Transfer *transfer, const char *url, Error *error) {
    static GOnce started = G_ONCE_INIT;
    const char *authorities = authorities_file();
    g_once(&started, start_libcurl, NULL);
    CURL *curl = transfer->curl = curl_easy_init();
    if (!curl)
        return fail(error, "cannot start libcurl");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    // A proxy would take a plain request, with its token, off this machine.
    if (g_ascii_strncasecmp(url, "http:", strlen("http:")) == 0)
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "pargrade");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->trouble);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    return true;
}

void transfer_add_header(Transfer *transfer, const char *name, const char *value) {
    if (!value || strpbrk(value, "\r\n"))
        return;
    SCOPED(string_dispose) char *line = xformat("%s: %s", name, value);
    transfer->headers = curl_slist_append(transfer->headers, line);
}

bool transfer_run(Transfer *transfer, const char *whom, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    curl_off_t retry_after = 0;
    curl_easy_setopt(transfer->curl, CURLOPT_HTTPHEADER, transfer->headers);
    CURLcode code = curl_easy_perform(transfer->curl);
    if (code != CURLE_OK)
        return fail(error, "no answer from %s: %s", whom,
                    text_shown(&arena, transfer->trouble[0] ? transfer->trouble
                                                            : curl_easy_strerror(code)));
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &transfer->status);
    curl_easy_getinfo(transfer->curl, CURLINFO_RETRY_AFTER, &retry_after);
    transfer->retry_after = (long)retry_after;
    transfer->json = json_loadb(buf_text(&transfer->body), transfer->body.size, 0, NULL);
    return true;
}
