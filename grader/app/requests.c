#include "app/requests.h"

#include "app/marking/commenting.h"
#include "app/marking/pile.h"
#include "app/serve/chores.h"
#include "app/site/views.h"
#include "app/site_staff.h"
#include "base/clock.h"
#include "base/text.h"
#include "store/releases.h"
#include "store/requests.h"

#include <string.h>

enum { QUOTED_BYTES = 80, KEY_DIGITS = 16 };

// With a `number`, it is not found unless there is that one.
static bool find(Requests *out, Arena *arena, const GradedTask *graded, const char *student,
                 const char *number, Error *error) {
    int64_t wanted = !number ? 0 : number_in(number) ? number_in(number) : -1;
    return requests_of(out, arena, graded->store, graded->task->name, student, wanted, error) &&
           (!number || out->count ||
            fail_not_found(error, "%s has no request \"%s\"", graded->task->name,
                           text_shown(arena, number)));
}

static bool add_post(Request *request, Store *store, Post post, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    buf_add(&text, bytes_trim(bytes_of(post.text ? post.text : "")));
    text_normalize_line_ends(&text);
    if (!text.size)
        return fail_input(error, "the message is empty");
    if (text.size > LONGEST_POST)
        return fail_input(error, "a message may have at most %d bytes", LONGEST_POST);
    post.text = buf_text(&text);
    const Post *last =
        request->posts.count ? &request->posts.items[request->posts.count - 1] : NULL;
    bool was_sent_twice = last && last->kind == post.kind && string_equal(last->text, post.text);
    return (was_sent_twice || requests_add_post(request, store, &post, error)) &&
           store_commit(store, error);
}

static Post post_of_staff(const Answer *answer, const char *author) {
    return (Post){.kind = answer->closes ? POST_CLOSING : POST_OF_STAFF,
                  .author = author,
                  .text = answer->text};
}

bool app_list_requests(RequestList *out, Caller *caller, const char *task, const char *number,
                       Error *error) {
    ACTION(action, caller);
    GradedTask graded;
    if (!graded_task_open(&graded, &action, task, error))
        return false;
    out->course = action.course;
    return find(&out->requests, action.arena, &graded, NULL, number, error);
}

bool app_answer(Caller *caller, const Answer *answer, Error *error) {
    ACTION(action, caller);
    GradedTask graded;
    Requests found;
    const char *actor = action_actor(&action), *account = action_account(&action);
    if (!string_equal(actor, account))
        actor = arena_format(action.arena, "%s (from the account %s)", actor, account);
    return graded_task_open(&graded, &action, answer->task, error) &&
           find(&found, action.arena, &graded, NULL, answer->number, error) &&
           add_post(found.items, graded.store, post_of_staff(answer, actor), error);
}

static void offer(OwnRequests *own, Arena *arena, const char *text) {
    VEC_EACH (request, &own->requests)
        if (string_equal(request->about, text))
            return;
    Digest key = digest_of(bytes_of(text));
    *VEC_ADD(arena, &own->subjects) = (Subject){arena_copy(arena, key.hex, KEY_DIGITS), text};
}

static const char *comment_subject(Arena *arena, const Comment *comment) {
    Buf text = {0};
    buf_format(&text, "the comment on %s, \"", comment->place ? comment->place : "the hand-in");
    text_escape_line(&text, bytes_of(comment->text), QUOTED_BYTES);
    buf_add_char(&text, '"');
    return buf_finish(&text, arena);
}

static void list_subjects(OwnRequests *own, Arena *arena, const StudentView *view) {
    VEC_EACH (run, &view->grade.tests.runs)
        if (run->earned < run->max_score && view->grade.tests.ran)
            offer(own, arena, arena_format(arena, "the run \"%s\"", run->label));
    VEC_EACH (line, &view->grade.breakdown)
        if (line->kind == LINE_RUBRIC && line->decision)
            offer(own, arena, arena_format(arena, "the mark for %s", line->item));
    VEC_EACH (comment, &view->grade.comments)
        offer(own, arena, comment_subject(arena, comment));
    offer(own, arena, "the score as a whole");
}

static void hide_staff(Request *request) {
    size_t kept = 0;
    VEC_EACH (post, &request->posts) {
        post->author = NULL;
        if (post->kind != POST_REPLAY)
            request->posts.items[kept++] = *post;
    }
    request->posts.count = kept;
}

static bool open_own(Seat *seat, Visit *visit, const char *task, Error *error) {
    return visit_task(&seat->graded, &seat->member, visit, task, error) &&
           (seat->member || fail_forbidden(error, "only students make requests")) &&
           seat_read(seat, visit, error);
}

static bool read_own(OwnRequests *out, const Seat *seat, Visit *visit, Error *error) {
    const Task *task = seat->graded.task;
    Span window = course_marking(task->course, task->name).regrades;
    int64_t released;
    *out = (OwnRequests){.takes_requests = window.days || window.seconds};
    if (!find(&out->requests, visit->arena, &seat->graded, seat->member->id, NULL, error) ||
        !releases_time(&released, visit->store, task->name, seat->member->id, error))
        return false;
    VEC_EACH (request, &out->requests)
        hide_staff(request);
    if (released && out->takes_requests)
        out->until = span_end(task->course->timezone, released, window);
    out->is_open = out->until && clock_unix_time() <= out->until;
    StudentView view =
        student_view(visit->arena, &seat->grade, seat->secrecy, &seat->places, false);
    list_subjects(out, visit->arena, &view);
    return true;
}

bool app_own_requests(OwnRequests *out, Visit *visit, const char *task, Error *error) {
    Seat seat;
    return open_own(&seat, visit, task, error) && read_own(out, &seat, visit, error);
}

static bool check_window(const OwnRequests *own, const Visit *visit, Error *error) {
    if (own->is_open)
        return own->requests.count < MOST_REQUESTS ||
               fail_input(error, "a task takes at most %d requests of yours; add to one of them",
                          MOST_REQUESTS);
    if (own->until)
        return fail_forbidden(error, "requests were taken until %s",
                              visit_format_time(visit, own->until));
    return fail_forbidden(error, own->takes_requests
                                     ? "requests are taken once the grades are released"
                                     : "this task takes no regrade requests");
}

static bool ask(Visit *visit, const Seat *seat, const char *key, const char *text, Error *error) {
    Request request = {.task = seat->graded.task->name, .student = seat->member->id};
    OwnRequests own;
    if (!read_own(&own, seat, visit, error) || !check_window(&own, visit, error))
        return false;
    VEC_EACH (subject, &own.subjects)
        if (string_equal(subject->key, key))
            request.about = subject->text;
    if (!request.about)
        return fail_input(error, "choose what you ask about; if you have asked about it already, "
                                 "write in that request");
    return add_post(&request, visit->store, (Post){.text = text}, error);
}

// A refusal must not hold the database while its page is made.
static bool end_writing(Visit *visit, bool written) {
    store_roll_back(visit->store);
    return written;
}

bool app_ask(Visit *visit, const char *task, const char *subject, const char *text, Error *error) {
    Seat seat;
    return open_own(&seat, visit, task, error) && store_begin(visit->store, error) &&
           end_writing(visit, ask(visit, &seat, subject, text, error));
}

// Another student's is not found.
static bool open_request(Request **out, Visit *visit, const char *task, const char *number,
                         Error *error) {
    GradedTask graded;
    const Member *member;
    Requests found;
    if (!visit_task(&graded, &member, visit, task, error) || !store_begin(visit->store, error) ||
        !find(&found, visit->arena, &graded, member ? member->id : NULL, number, error))
        return false;
    *out = found.items;
    return member || staff_require_student(visit, task, found.items->student, error);
}

static bool write_in(Visit *visit, const Answer *answer, Error *error) {
    Request *request;
    if (!open_request(&request, visit, answer->task, answer->number, error))
        return false;
    if (person_is_staff(&visit->person))
        return add_post(request, visit->store, post_of_staff(answer, visit->person.id), error);
    if (request->state == REQUEST_CLOSED)
        return fail_forbidden(error, "the staff have closed this request");
    if (request->posts.count >= MOST_POSTS)
        return fail_input(error, "a request has at most %d messages", MOST_POSTS);
    return add_post(request, visit->store, (Post){.text = answer->text}, error);
}

bool app_site_answer(Visit *visit, const Answer *answer, Error *error) {
    return end_writing(visit, write_in(visit, answer, error));
}

bool app_staff_requests(StaffRequests *out, Visit *visit, const char *task, const char *number,
                        Error *error) {
    GradedTask graded;
    const Member *member;
    Requests all;
    Pile pile;
    *out = (StaffRequests){0};
    if (!visit_require(visit, AS_ASSISTANT, error) ||
        !visit_task(&graded, &member, visit, task, error) ||
        !find(&all, visit->arena, &graded, NULL, number, error) ||
        (number && !staff_require_student(visit, task, all.items->student, error)) ||
        !pile_make(&pile, visit->arena, &graded, error))
        return false;
    VEC_EACH (request, &all) {
        bool is_own;
        if (!staff_may_act_for(&is_own, visit, task, request->student, error))
            return false;
        member = class_member(&graded.class, request->student);
        if (is_own && member)
            *VEC_ADD(visit->arena, out) = (StaffRequest){*request, pile_name(&pile, member)};
    }
    return !number || out->count || fail_not_found(error, "this student has left the roster");
}

static bool want_replay(Visit *visit, const char *task, const char *number, Error *error) {
    Request *request;
    if (!open_request(&request, visit, task, number, error))
        return false;
    VEC_EACH (post, &request->posts)
        if (!post->text)
            return true;
    return requests_add_post(request, visit->store,
                             &(Post){.kind = POST_REPLAY, .author = visit->person.id}, error) &&
           store_commit(visit->store, error);
}

bool app_ask_for_replay(Visit *visit, const char *task, const char *number, Error *error) {
    return visit_require(visit, AS_ASSISTANT, error) &&
           end_writing(visit, want_replay(visit, task, number, error)) &&
           chores_ask(visit->shared->loaded.course, task, CHORE_REPLAY, &(Chore){0}, error);
}
