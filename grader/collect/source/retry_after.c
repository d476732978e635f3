#include "source/retry_after.h"

#include "base/buf.h"
#include "base/clock.h"

#include <git2.h>
#include <time.h>

static const char HEADER[] = "\r\nRetry-After:";
static double asked;

// A number of seconds, or a date.
static double seconds_in(const char *value) {
    struct tm date = {0};
    return strptime(value, " %a, %d %b %Y %H:%M:%S GMT", &date)
               ? (double)(timegm(&date) - clock_unix_time())
               : (double)strtol(value, NULL, 10);
}

static void hear(git_trace_level_t level, const char *message) {
    (void)level;
    const char *header = NULL;
    if (string_starts_with(message, "Sending request:"))
        asked = 0;
    else if (string_starts_with(message, "Received:"))
        header = strcasestr(message, HEADER);
    if (header)
        asked = seconds_in(header + strlen(HEADER));
}

void retry_after_listen(void) {
    git_trace_set(GIT_TRACE_TRACE, hear);
}

double retry_after_seconds(void) {
    return asked > 0 ? asked : 0;
}
