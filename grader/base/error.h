// A function that can fail returns false and fills an Error, its last parameter.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/buf.h"

typedef enum {
    ERROR_SYSTEM,    // the machine, a host or the grader is at fault
    ERROR_INPUT,     // what was given is: a call, a course file, a hand-in
    ERROR_NOT_FOUND, // the call names a student or a decision that there is not
    ERROR_BUSY,      // another process is doing the same, or a quota is used up; it may work later
    ERROR_FORBIDDEN, // whoever acts may not do this
} ErrorKind;

// Starts as {0}. The message gives the place, the cause and the way out.
typedef struct {
    ErrorKind kind;
    Buf message;
} Error;

// The arguments may point into the error's present message.
void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// A system error that ends in ": " and the text for errno, which is left as it was.
void error_set_errno(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
// Puts "context: " before the message.
void error_add_context(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
const char *error_text(const Error *error);
void error_dispose(Error *error);

// For `return fail(...)`. Macros, so that static analysis sees the false.
#define fail(error, ...) (error_set((error), ERROR_SYSTEM, __VA_ARGS__), false)
#define fail_input(error, ...) (error_set((error), ERROR_INPUT, __VA_ARGS__), false)
#define fail_not_found(error, ...) (error_set((error), ERROR_NOT_FOUND, __VA_ARGS__), false)
#define fail_busy(error, ...) (error_set((error), ERROR_BUSY, __VA_ARGS__), false)
#define fail_forbidden(error, ...) (error_set((error), ERROR_FORBIDDEN, __VA_ARGS__), false)
#define fail_errno(error, ...) (error_set_errno((error), __VA_ARGS__), false)
#define fail_within(error, ...) (error_add_context((error), __VA_ARGS__), false)

#endif
