// Regrade requests. A student asks within the window that follows the release, and staff answer.
#ifndef APP_REQUESTS_H
#define APP_REQUESTS_H

#include "app/comment.h"
#include "app/site.h"
#include "model/request.h"

enum { LONGEST_POST = 4000, MOST_REQUESTS = 30, MOST_POSTS = 50 };

typedef struct {
    const char *task, *number;
    const char *text;
    bool closes; // only staff do that
} Answer;

typedef struct {
    const Course *course;
    Requests requests;
} RequestList;

// With a `number`, only that one.
bool app_list_requests(RequestList *out, Caller *caller, const char *task, const char *number,
                       Error *error);
bool app_answer(Caller *caller, const Answer *answer, Error *error);

// What a student can ask about: the score, a run, a mark or a comment.
typedef struct {
    const char *key, *text;
} Subject;

typedef struct {
    Requests requests; // without staff's names and replays
    bool takes_requests, is_open;
    int64_t until;         // the end of the window; 0 before the release
    VEC(Subject) subjects; // that they have not asked about yet
} OwnRequests;

bool app_own_requests(OwnRequests *out, Visit *visit, const char *task, Error *error);
bool app_ask(Visit *visit, const char *task, const char *subject, const char *text, Error *error);
// A student may write until staff close the request. Staff open it again by writing.
bool app_site_answer(Visit *visit, const Answer *answer, Error *error);

typedef struct {
    Request request;
    Marked who;
} StaffRequest;

typedef VEC(StaffRequest) StaffRequests;

// Those of the visitor's students. With a `number`, only that one.
bool app_staff_requests(StaffRequests *out, Visit *visit, const char *task, const char *number,
                        Error *error);
// A chore runs it, and its outcome comes as a post.
bool app_ask_for_replay(Visit *visit, const char *task, const char *number, Error *error);

#endif
