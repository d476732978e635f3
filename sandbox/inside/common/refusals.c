#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "common/refusals.h"

#include "common/events.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

void refusal_report(const char *what, uint64_t amount) {
    Text event;
    event_begin(&event, "refused");
    event_put_text(&event, "name", what);
    event_put_number(&event, "amount", amount);
    event_send(&event);
}

void refusals_look_back(int cause) {
    struct rlimit limit;
    int spare = open("/", O_PATH | O_CLOEXEC);
    bool is_full = spare < 0 && errno == EMFILE;
    if (spare >= 0)
        close(spare);
    if ((is_full || cause == EMFILE) && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        if (is_full)
            close((int)limit.rlim_cur - 1);
        refusal_report("open_files", limit.rlim_cur);
    }
    if (cause == ENOSPC)
        refusal_report("disk", 0);
}
