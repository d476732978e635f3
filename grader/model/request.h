// A regrade request: a student's question about their grade, with all that followed it.
#ifndef MODEL_REQUEST_H
#define MODEL_REQUEST_H

#include "base/vec.h"

#include <stdint.h>

// The numbers are stored.
typedef enum {
    POST_OF_STUDENT,
    POST_OF_STAFF,
    POST_CLOSING, // by staff, and the last word
    POST_REPLAY,  // for staff alone: what `replay` gave; its text is NULL until it has run
} PostKind;

typedef struct {
    int64_t number, time;
    PostKind kind;
    const char *author; // of staff; NULL for the student, and in a student's view
    const char *text;
} Post;

typedef enum { REQUEST_WAITING, REQUEST_ANSWERED, REQUEST_CLOSED } RequestState;

typedef struct {
    int64_t number; // that of its first post
    const char *task, *student;
    const char *about; // "the mark for style"
    RequestState state;
    VEC(Post) posts;
} Request;

typedef VEC(Request) Requests;

static inline const char *request_state_name(RequestState state) {
    return (const char *const[]){"waiting", "answered", "closed"}[state];
}

#endif
