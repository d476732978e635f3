#include "web/connections.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { TICK_MS = 250, EVENTS_AT_ONCE = 64, DRAINED_AT_ONCE = 64 * 1024 };

static const char TOO_SLOW[] =
    "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n"
    "{\"error\":\"the request came too slowly, and nothing was stored; send it again\"}\n";

struct Connections {
    int lingering;  // an epoll set
    GMutex mutex;   // for all below, and every Connection
    GQueue waiting; // the one that has waited longest is first
};

typedef struct {
    Connections *all;
    int socket;
    GList link; // its data is NULL unless it waits
    Wait wait;
    double deadline;
    bool is_cut_off;
} Connection;

#define LOCKED(all) g_autoptr(GMutexLocker) G_GNUC_UNUSED held = g_mutex_locker_new(&(all)->mutex)

static void stop_waiting(Connection *connection) {
    if (connection->link.data)
        g_queue_unlink(&connection->all->waiting, &connection->link);
    connection->link.data = NULL;
}

// Whoever reads the socket then sees its end, and closes it.
static void cut_off(Connection *connection) {
    if (connection->wait == FOR_BODY || connection->wait == FOR_KNOWN_BODY)
        send(connection->socket, TOO_SLOW, strlen(TOO_SLOW), MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(connection->socket, SHUT_RDWR);
    connection->is_cut_off = true;
    stop_waiting(connection);
}

static void make_room(Connections *all) {
    GList *link = all->waiting.length < MOST_WAITING_CONNECTIONS ? NULL : all->waiting.head;
    while (link && ((Connection *)link->data)->wait == FOR_KNOWN_BODY)
        link = link->next;
    if (link)
        cut_off(link->data);
}

static void begin_waiting(Connection *connection, Wait wait, size_t size) {
    if (connection->is_cut_off)
        return;
    stop_waiting(connection);
    make_room(connection->all);
    connection->wait = wait;
    connection->deadline =
        clock_seconds() + CLIENT_PATIENCE + (double)size / SLOWEST_BYTES_PER_SECOND;
    connection->link.data = connection;
    g_queue_push_tail_link(&connection->all->waiting, &connection->link);
}

static void discard(Connection *connection) {
    stop_waiting(connection);
    fd_dispose(&connection->socket);
    free(connection);
}

// A socket that is closed with unread data resets the connection, and a client that is still
// sending would never read why it was refused. So a copy stays open until the client has done.
static void linger(Connection *connection) {
    struct epoll_event event = {EPOLLIN, {.ptr = connection}};
    connection->socket = fcntl(connection->socket, F_DUPFD_CLOEXEC, 0);
    shutdown(connection->socket, SHUT_WR);
    if (!connection->is_cut_off &&
        epoll_ctl(connection->all->lingering, EPOLL_CTL_ADD, connection->socket, &event) == 0)
        begin_waiting(connection, FOR_READER, 0);
    else
        discard(connection);
}

void connections_note(void *connections, struct MHD_Connection *connection, void **state,
                      enum MHD_ConnectionNotificationCode what) {
    Connections *all = connections;
    LOCKED(all);
    if (what == MHD_CONNECTION_NOTIFY_CLOSED) {
        linger(*state);
        return;
    }
    Connection *own = *state = xalloc(sizeof *own);
    own->all = all;
    own->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    begin_waiting(own, FOR_REQUEST, 0);
}

static Connection *record_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void connection_wait(struct MHD_Connection *connection, Wait wait, size_t size) {
    Connection *own = record_of(connection);
    LOCKED(own->all);
    begin_waiting(own, wait, size);
}

void connection_note_received(struct MHD_Connection *connection, size_t size) {
    Connection *own = record_of(connection);
    LOCKED(own->all);
    own->deadline = MIN(own->deadline + (double)size / SLOWEST_BYTES_PER_SECOND,
                        clock_seconds() + CLIENT_PATIENCE);
}

void connection_hold(struct MHD_Connection *connection) {
    Connection *own = record_of(connection);
    LOCKED(own->all);
    stop_waiting(own);
}

static void drain(Connections *all, const struct epoll_event *event) {
    char unwanted[DRAINED_AT_ONCE];
    Connection *connection = event->data.ptr;
    LOCKED(all);
    ssize_t size = recv(connection->socket, unwanted, sizeof unwanted, MSG_DONTWAIT);
    if (size > 0 || (size < 0 && errno == EAGAIN))
        return;
    // The library may not yet have closed the original, which would keep it in the set.
    epoll_ctl(all->lingering, EPOLL_CTL_DEL, connection->socket, NULL);
    discard(connection);
}

static void cut_off_overdue(Connections *all, double now) {
    LOCKED(all);
    for (GList *link = all->waiting.head, *next; link; link = next) {
        next = link->next;
        if (((Connection *)link->data)->deadline < now)
            cut_off(link->data);
    }
}

static void *keep(void *context) {
    Connections *all = context;
    for (double looked = 0;;) {
        struct epoll_event events[EVENTS_AT_ONCE];
        int count = epoll_wait(all->lingering, events, EVENTS_AT_ONCE, TICK_MS);
        for (int i = 0; i < count; i++)
            drain(all, &events[i]);
        if (clock_seconds() > looked + TICK_MS / 1e3)
            cut_off_overdue(all, looked = clock_seconds());
    }
    return NULL;
}

Connections *connections_start(void) {
    Connections *all = xalloc(sizeof *all);
    all->lingering = epoll_create1(EPOLL_CLOEXEC);
    g_mutex_init(&all->mutex);
    g_thread_unref(g_thread_new("connections", keep, all));
    return all;
}
