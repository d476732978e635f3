// The download of a task's kit.
#include "web/routes.h"

#include "app/site_kit.h"

enum { RETRY_AFTER = 3 };

bool serve_kit(Exchange *exchange, Error *error) {
    const char *task = exchange->steps.items[0];
    OpenKit kit;
    if (!app_open_kit(&kit, &exchange->visit, task, error))
        return false;
    if (kit.fd < 0) {
        reply_header(exchange, "Retry-After", "%d", RETRY_AFTER);
        reply_header(exchange, "Refresh", "%d", RETRY_AFTER);
        reply_refusal(exchange, 503, "the kit is being made; its download starts when it is ready");
        return true;
    }
    exchange->file = kit.fd;
    exchange->file_size = kit.size;
    reply_zip(exchange, task);
    return true;
}
