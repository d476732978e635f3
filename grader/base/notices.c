#include "base/notices.h"

void notify(const Notices *notices, const char *format, ...) {
    SCOPED(buf_dispose) Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    if (notices->notice)
        notices->notice(buf_text(&text), notices->context);
}

static void ignore(const Progress *progress, void *context) {
    (void)progress;
    (void)context;
}

Activity activity_begin(const Notices *notices, const char *name) {
    if (notices->activity)
        notices->activity(name, notices->context);
    return (Activity){notices, {notices->progress ? notices->progress : ignore, notices->context}};
}

void activity_end(Activity *activity) {
    if (activity->notices->activity)
        activity->notices->activity(NULL, activity->notices->context);
}
