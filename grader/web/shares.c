#include "web/shares.h"

#include <glib.h>

enum { TURNS_AT_ONCE = 2 };

static const struct {
    int most;
    const char *noun;
} limits[] = {[OPEN_REQUEST] = {500, "requests"},
              [OPEN_UPLOAD] = {20, "large uploads"},
              [OPEN_STREAM] = {50, "event streams"}};

struct Shares {
    GMutex mutex;
    GHashTable *by_person;
};

struct Share {
    GMutex mutex; // for the turns
    int turns;
    GQueue waiting;
    int open[OPEN_KIND_COUNT]; // atomic
};

Shares *shares_make(void) {
    Shares *shares = xalloc(sizeof *shares);
    g_mutex_init(&shares->mutex);
    shares->by_person = g_hash_table_new(g_str_hash, g_str_equal);
    return shares;
}

Share *shares_find(Shares *shares, const Person *person) {
    SCOPED(string_dispose) char *key = xformat("%d%s", person->role, person->id ? person->id : "");
    g_mutex_lock(&shares->mutex);
    Share *share = g_hash_table_lookup(shares->by_person, key);
    if (!share) {
        share = xalloc(sizeof *share);
        g_mutex_init(&share->mutex);
        g_hash_table_insert(shares->by_person, xstrdup(key), share);
    }
    g_mutex_unlock(&shares->mutex);
    return share;
}

bool share_take(Share *share, OpenKind kind, Exchange *exchange) {
    if (g_atomic_int_add(&share->open[kind], 1) < limits[kind].most)
        return true;
    share_give_back(share, kind);
    reply_header(exchange, "Retry-After", "5");
    reply_refusal(exchange, 429, "one person may have %d %s open at once; let some of them end",
                  limits[kind].most, limits[kind].noun);
    return false;
}

void share_give_back(Share *share, OpenKind kind) {
    g_atomic_int_add(&share->open[kind], -1);
}

bool share_begin_turn(Share *share, void *work) {
    g_mutex_lock(&share->mutex);
    bool may_begin = share->turns < TURNS_AT_ONCE;
    if (may_begin)
        share->turns++;
    else
        g_queue_push_tail(&share->waiting, work);
    g_mutex_unlock(&share->mutex);
    return may_begin;
}

void *share_end_turn(Share *share) {
    g_mutex_lock(&share->mutex);
    void *next = g_queue_pop_head(&share->waiting);
    share->turns -= !next;
    g_mutex_unlock(&share->mutex);
    return next;
}
