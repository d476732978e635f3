// All that a watch knows. None of it grows with time, and all that matters after a restart is in
// the database.
#ifndef APP_WATCH_STATE_H
#define APP_WATCH_STATE_H

#include "app/watch/loop.h"
#include "collect/fetch_pool.h"
#include "collect/hosts.h"

#include "store/records.h"
#include <stdatomic.h>

// Times in int64_t are seconds since 1970. Those in double are by clock_seconds.

// One reading of a task's files and its roster.
typedef struct {
    Arena arena;
    const Task *task;
    Class class;
    const char *usual_host;
} Reading;

// A repository. A team's is looked at once for all its members.
typedef struct {
    char *repo;
    Host *host;
    VEC(const Member *) members; // in the reading's arena
    char commit[sizeof(Digest)]; // that was last seen; "" for none
    Digest snapshot;             // the same
    int64_t commit_time;
    Digest heads; // as in the last Fetch that was OK
    char branches[BRANCHES_SIZE];
    int64_t looked; // the date of the last record
    int64_t owed;   // the moment whose sweep has yet to begin here; 0 for none
    int64_t read;   // the date of the last look that did not fail
    double next_poll;
    double next_hint;  // no hint is followed before this
    bool is_hinted;    // since its last look began
    unsigned failures; // in a row
    bool busy, tried;  // now; since the watch began
    bool sound;        // the snapshot has been checked for damage
} Target;

typedef VEC(Target *) Targets;

typedef struct {
    int64_t moment; // 0 while none is going on
    size_t missed;
    double began;
} Sweep;

// Several are known, so that sweeps go on while the database cannot be read.
enum { MOMENTS_AHEAD = 4 };

typedef struct {
    const char *name;
    const Notices *notices;
    int lock;
    Reading reading;
    Digest files_read, files_seen;      // how its files looked at that reading, and a moment ago
    Targets targets;                    // sorted by repository; the list is in the reading's arena
    size_t cursor;                      // where the search for one to poll goes on
    int64_t horizon;                    // the moments up to here are dealt with
    int64_t coming[MOMENTS_AHEAD], end; // 0 for none
    bool terms_known;                   // those two are up to date
    int64_t announced;                  // the coming moment that the log has named
    bool gaps_recorded;                 // for all moments up to the horizon
    Sweep sweep;
    bool polled_once;
    bool has_news;   // work may wait that goes before all other grading
    bool has_chores; // other grading may wait
    bool retries;    // results that ended in a fault of ours are to be tried again
    double next_round, next_retry;
    json_t *slow; // by id: the students who have held others up
    char *reading_fault, *grading_fault, *follow_up_fault; // as last logged
} Watched;

typedef struct {
    Watched *watched;
    Target *target;
    int64_t date;
    double began;
    bool sweeps;
} Look;

typedef enum { NEWS_NONE, NEWS_OF_WORK, NEWS_OF_OUTCOME } Newsworthiness;

typedef struct {
    Watched *watched;
    const char *student;
    FetchRecord record;
    Newsworthiness news; // what the log says, if it adds a row
    bool added;
} JournalEntry;

typedef struct {
    Arena arena;
    VEC(JournalEntry) entries;
    double next_write;
} Journal;

typedef struct {
    Arena arena;
    const WatchOrder *order;
    Store store;
    ScratchFolder scratch;
    VEC(Watched) tasks;
    Hosts hosts;
    FetchPool fetch_pool;
    Look looks[MOST_FETCHERS]; // by the fetcher's place
    size_t first_served;       // the task whose repositories come first this time
    Journal journal;
    int64_t foreign_writes;
    double next_refresh, store_rests; // after a fault, the database is left alone until then
    char *store_fault;                // as last logged
    Watched *graded;                  // by the round in progress, or NULL
    size_t last_graded;               // its place among the tasks
    bool round_stopped;               // it has been told to end
    double sweep_first;               // no round runs before this
    atomic_bool *news_waiting;        // shared with its process
    int64_t latest_time;              // that the clock has shown
    bool clock_is_behind;
    double began;
} Watch;

#endif
