#include "web/events.h"

#include "base/clock.h"

#include <glib.h>
#include <poll.h>

// A comment now and then keeps proxies from closing a quiet stream.
static const double TICK = 0.02, KEEP_ALIVE = 15, CHECK_EVERY = 2;
enum { LARGEST_EVENT = 256 };

typedef struct {
    bool is_known; // the queue has been read since the submission came
    SubmissionState state;
    int64_t version;
    size_t place;
} Status;

typedef struct {
    Events *events;
    struct MHD_Connection *connection;
    int socket;
    int64_t submission;
    Credential credential;
    char *secret;
    bool is_dismissed;
    uint64_t since; // the count of readings when it began
    Status told;
    double told_at;
} Listener;

struct Events {
    CourseSite *site;
    GMutex mutex; // for all below
    Arena arena;  // of the queue
    WaitingList queue;
    uint64_t readings_begun, reading; // the number of the one that the queue is from
    bool wants_reading;
    GQueue suspended;
};

// One that is absent from an older reading may not have come yet.
static Status status_of(const Listener *listener) {
    const Waiting *waiting = waiting_find(&listener->events->queue, listener->submission);
    if (waiting)
        return (Status){true, waiting->submission.state, waiting->submission.version,
                        waiting->place};
    return (Status){listener->events->reading > listener->since, SUBMISSION_DONE, 0, 0};
}

static bool is_news(Status now, Status told) {
    return now.is_known && (!told.is_known || now.state != told.state ||
                            now.version != told.version || now.place != told.place);
}

static bool has_something_to_say(const Listener *listener) {
    return listener->is_dismissed || is_news(status_of(listener), listener->told) ||
           clock_seconds() > listener->told_at + KEEP_ALIVE;
}

static ssize_t say(char *out, size_t room, Listener *listener) {
    Status now = status_of(listener);
    listener->told_at = clock_seconds();
    if (!is_news(now, listener->told))
        return snprintf(out, room, ":\n\n");
    listener->told = now;
    return snprintf(out, room, "data: {\"state\":\"%s\",\"place\":%zu}\n\n",
                    submission_state_name(now.state), now.place);
}

static ssize_t read_next(void *context, uint64_t position, char *out, size_t room) {
    (void)position;
    Listener *listener = context;
    Events *events = listener->events;
    ssize_t size = 0;
    if (listener->is_dismissed || listener->told.state == SUBMISSION_DONE)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (room < LARGEST_EVENT)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    g_mutex_lock(&events->mutex);
    if (has_something_to_say(listener)) {
        size = say(out, room, listener);
    } else {
        MHD_suspend_connection(listener->connection);
        g_queue_push_tail(&events->suspended, listener);
    }
    g_mutex_unlock(&events->mutex);
    return size;
}

static void free_listener(void *listener) {
    free(((Listener *)listener)->secret);
    free(listener);
}

struct MHD_Response *events_stream(Events *events, struct MHD_Connection *connection,
                                   const Exchange *exchange) {
    Listener *listener = xalloc(sizeof *listener);
    g_mutex_lock(&events->mutex);
    *listener = (Listener){
        .events = events,
        .connection = connection,
        .socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .submission = exchange->listens_to,
        .credential = exchange->credential,
        .secret = xstrdup(exchange->secret),
        .since = events->readings_begun,
        .told_at = clock_seconds()};
    events->wants_reading = true;
    g_mutex_unlock(&events->mutex);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, LARGEST_EVENT, read_next, listener,
                                             free_listener);
}

static void read_queue(Events *events, Visit *visit, uint64_t reading) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(arena_dispose) Arena arena = {0};
    WaitingList queue;
    Visit own = *visit;
    own.arena = &arena;
    bool read = site_read_queue(&queue, &own, &ignored);
    g_mutex_lock(&events->mutex);
    events->wants_reading = events->wants_reading || !read;
    if (read) {
        arena_dispose(&events->arena);
        arena_take_over(&events->arena, &arena);
        events->queue = queue;
        events->reading = reading;
    }
    g_mutex_unlock(&events->mutex);
}

// The library does not look at a connection while it is suspended.
static bool has_left(const Listener *listener) {
    return poll(&(struct pollfd){listener->socket, POLLRDHUP, 0}, 1, 0) > 0;
}

static bool is_shut_out(const Listener *listener, Visit visit) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(arena_dispose) Arena arena = {0};
    visit.arena = &arena;
    return app_identify(&visit, listener->credential, listener->secret, &ignored) &&
           visit.person.role == AS_NOBODY;
}

// Only this thread takes listeners off the list, so they last while it works without the lock.
static void check_listeners(Events *events, const Visit *visit) {
    g_mutex_lock(&events->mutex);
    GList *all = g_list_copy(events->suspended.head);
    g_mutex_unlock(&events->mutex);
    for (GList *link = all; link; link = link->next) {
        Listener *listener = link->data;
        listener->is_dismissed = has_left(listener) || is_shut_out(listener, *visit);
    }
    g_list_free(all);
}

// They are resumed outside the lock, which the library's thread may be waiting for.
static void wake_listeners(Events *events) {
    GQueue woken = G_QUEUE_INIT;
    g_mutex_lock(&events->mutex);
    for (guint left = events->suspended.length; left > 0; left--) {
        GList *link = g_queue_pop_head_link(&events->suspended);
        g_queue_push_tail_link(has_something_to_say(link->data) ? &woken : &events->suspended,
                               link);
    }
    g_mutex_unlock(&events->mutex);
    for (const Listener *listener; (listener = g_queue_pop_head(&woken));)
        MHD_resume_connection(listener->connection);
}

static void follow_with(Events *events, Visit *visit) {
    SCOPED(error_dispose) Error ignored = {0};
    double checked = clock_seconds();
    for (int64_t seen = -1, writes;; clock_sleep(TICK)) {
        g_mutex_lock(&events->mutex);
        bool is_wanted = events->wants_reading, has_listeners = events->suspended.length;
        uint64_t reading = ++events->readings_begun;
        events->wants_reading = false;
        g_mutex_unlock(&events->mutex);
        if (is_wanted || (has_listeners && site_count_writes(&writes, visit, &ignored) &&
                          writes != seen && (seen = writes, true)))
            read_queue(events, visit, reading);
        if (clock_seconds() > checked + CHECK_EVERY) {
            check_listeners(events, visit);
            checked = clock_seconds();
        }
        wake_listeners(events);
    }
}

static void *follow(void *context) {
    Events *events = context;
    for (;; clock_sleep(1)) {
        SCOPED(arena_dispose) Arena arena = {0};
        SCOPED(error_dispose) Error ignored = {0};
        SCOPED(visit_end) Visit visit;
        if (visit_begin(&visit, events->site, &arena, &ignored))
            follow_with(events, &visit);
    }
    return NULL;
}

Events *events_start(CourseSite *site) {
    Events *events = xalloc(sizeof *events);
    events->site = site;
    g_mutex_init(&events->mutex);
    g_thread_unref(g_thread_new("events", follow, events));
    return events;
}
