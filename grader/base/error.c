#include "base/error.h"

#include <errno.h>
#include <string.h>

PRINTF_LIKE(4, 0)
static void replace(Error *error, ErrorKind kind, const char *cause, const char *format,
                    va_list arguments) {
    Buf message = {0};
    buf_format_list(&message, format, arguments);
    if (cause)
        buf_format(&message, ": %s", cause);
    buf_dispose(&error->message);
    *error = (Error){kind, message};
}

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    replace(error, kind, NULL, format, arguments);
    va_end(arguments);
}

void error_set_errno(Error *error, const char *format, ...) {
    int number = errno;
    va_list arguments;
    va_start(arguments, format);
    replace(error, ERROR_SYSTEM, strerror(number), format, arguments);
    va_end(arguments);
    errno = number;
}

void error_add_context(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    replace(error, error->kind, error_text(error), format, arguments);
    va_end(arguments);
}

const char *error_text(const Error *error) {
    return buf_text(&error->message);
}

void error_dispose(Error *error) {
    buf_dispose(&error->message);
}
