#include "store/comparisons.h"

#include "store/query.h"

bool store_find_comparison(Evidence *out, Store *store, const Digest *key, Error *error) {
    *out = (Evidence){0};
    Query query = query_start(store, "SELECT facts, data FROM comparisons WHERE key = ?");
    query_text(&query, key->hex);
    if (query_next(&query)) {
        buf_add(&out->data, query_get_bytes(&query, 1));
        if (!evidence_unseal_facts(out, query_get_bytes(&query, 0)))
            evidence_dispose(out);
    }
    return query_finish(&query, error);
}

bool store_put_comparison(Store *store, const Digest *key, const Evidence *outcome, Error *error) {
    SCOPED(buf_dispose) Buf facts = {0};
    evidence_seal_facts(&facts, outcome);
    Query query = query_start(store, "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?)");
    query_text(&query, key->hex);
    query_text(&query, buf_text(&facts));
    query_blob(&query, buf_bytes(&outcome->data));
    return query_finish(&query, error);
}
