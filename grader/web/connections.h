// Keeps slow and idle clients from using the server up. A connection either waits for its client,
// and then has a deadline, or is held while the server has the word.
#ifndef WEB_CONNECTIONS_H
#define WEB_CONNECTIONS_H

#include <microhttpd.h>
#include <stdbool.h>

enum { CLIENT_PATIENCE = 30, SLOWEST_BYTES_PER_SECOND = 1024, MOST_WAITING_CONNECTIONS = 1000 };

typedef enum {
    FOR_REQUEST,
    FOR_BODY,
    FOR_KNOWN_BODY, // from somebody who is signed in; it never has to make room for others
    FOR_READER
} Wait;

typedef struct Connections Connections;

// Starts a thread that keeps the deadlines until the process ends.
Connections *connections_start(void);
// For MHD_OPTION_NOTIFY_CONNECTION.
void connections_note(void *connections, struct MHD_Connection *connection, void **state,
                      enum MHD_ConnectionNotificationCode what);

// `size` is of what the client is to read.
void connection_wait(struct MHD_Connection *connection, Wait wait, size_t size);
void connection_note_received(struct MHD_Connection *connection, size_t size);
void connection_hold(struct MHD_Connection *connection);

#endif
