// Tells those who wait for a submission when it moves, as server-sent events. An event has only the
// state and the place in the queue; the listener then asks for the result in the usual way.
#ifndef WEB_EVENTS_H
#define WEB_EVENTS_H

#include "app/site_queue.h"
#include "web/exchange.h"

#include <microhttpd.h>

typedef struct Events Events;

// Starts a thread that follows the queue until the process ends.
Events *events_start(CourseSite *site);
// The stream ends after the event for "done", or when the secret that opened it is no longer valid.
struct MHD_Response *events_stream(Events *events, struct MHD_Connection *connection,
                                   const Exchange *exchange);

#endif
