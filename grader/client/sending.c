#include "client/sending.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"
#include "base/units.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { MOST_TRIES = 6, LONGEST_PAUSE = 10 };
static const double FIRST_PAUSE = 0.25;

typedef struct {
    Arena *arena;
    const Login *login;
    Form form;
    ApiRequest request;
    // The file that keeps the key until the site has answered, for a call that is repeated.
    const char *note;
    bool is_in_doubt; // the site may have it, though it has not said so
} Sending;

static void add_text(Sending *sending, const char *name, const char *text) {
    if (text)
        *VEC_ADD(sending->arena, &sending->form) = (FormField){name, NULL, bytes_of(text)};
}

static void describe(Sending *sending, const Submission *submission, SentFile file) {
    Arena *arena = sending->arena;
    const OwnRun *own = &submission->own_run;
    *VEC_ADD(arena, &sending->form) = (FormField){"file", file.name, file.content};
    add_text(sending, "args", own->arguments);
    add_text(sending, "stdin", own->input);
    add_text(sending, "ranks", own->ranks ? arena_format(arena, "%d", own->ranks) : NULL);
    sending->request = (ApiRequest){.path = arena_format(arena, "/tasks/%s/submissions%s",
                                                         url_escaped(arena, submission->task),
                                                         submission->is_trial ? "?trial=1" : ""),
                                    .form = &sending->form};
    Digest place = digest_of(bytes_of(arena_format(arena, "%s %s %s", sending->login->address,
                                                   sending->login->token, sending->request.path)));
    sending->note =
        arena_format(arena, "%s/pargrade/sending/%s", g_get_user_cache_dir(), place.hex);
}

static Digest digest_of_form(const Form *form) {
    Hasher hasher = hasher_start();
    VEC_EACH (field, form) {
        hasher_add_text(&hasher, field->name);
        hasher_add_text(&hasher, field->file_name);
        hasher_add(&hasher, field->content);
    }
    return hasher_finish(&hasher);
}

// A key is the content's digest and a random one. A cache that cannot be written stops no hand-in.
static bool choose_key(Sending *sending, Error *error) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf noted = {0};
    Digest content = digest_of_form(&sending->form), own;
    sending->is_in_doubt = fs_read(&noted, sending->note, KIB, &ignored) &&
                           bytes_start_with(buf_bytes(&noted), content.hex) &&
                           digest_parse(&own, buf_text(&noted) + strlen(content.hex));
    if (!sending->is_in_doubt && !random_digest(&own, error))
        return false;
    sending->request.key = arena_format(sending->arena, "%s%s", content.hex, own.hex);
    fs_write(sending->note, bytes_of(sending->request.key), 0600, &ignored);
    return true;
}

// An error with the site's own words says that nothing was stored; a proxy's says nothing.
static bool post(ApiReply *reply, Sending *sending, const Notices *notices, Error *error) {
    for (int tries = 1; !api_request(reply, sending->login, &sending->request, error); tries++) {
        if (error->kind != ERROR_SYSTEM || (tries == 1 && !reply->was_sent))
            return false;
        sending->is_in_doubt |= reply->was_sent && !json_get_text(reply->json, "error");
        if (tries == MOST_TRIES)
            return false;
        notify(notices, "%s; trying again", error_text(error));
        clock_sleep(fmin(LONGEST_PAUSE, reply->retry_after > 0 ? (double)reply->retry_after
                                                               : ldexp(FIRST_PAUSE, tries)));
        api_reply_dispose(reply);
    }
    return true;
}

static bool fail_to_send(const Sending *sending, const ApiReply *reply, Error *error) {
    if (sending->is_in_doubt)
        error_set(error, error->kind,
                  "%s\nIt is not known whether the work has arrived. Give the same command again; "
                  "that does not hand it in twice.",
                  error_text(error));
    else
        error_set(error, error->kind, "%s\nNothing was handed in.%s", error_text(error),
                  reply->status == 429 && reply->retry_after > 0
                      ? arena_format(sending->arena, " The site asks for a pause of %s.",
                                     format_duration(sending->arena, (double)reply->retry_after))
                      : "");
    return false;
}

bool send_submission(Submission *submission, Arena *arena, const Login *login, SentFile file,
                     const Notices *notices, Error *error) {
    SCOPED(api_reply_dispose) ApiReply reply = {0};
    Sending sending = {.arena = arena, .login = login};
    describe(&sending, submission, file);
    if (!choose_key(&sending, error))
        return false;
    bool has_arrived = post(&reply, &sending, notices, error);
    if (has_arrived || !sending.is_in_doubt)
        remove(sending.note);
    if (!has_arrived)
        return fail_to_send(&sending, &reply, error);
    const char *id = json_get_text(reply.json, "id");
    submission->id = id ? text_shown(arena, id) : NULL;
    submission->received = json_get_time(reply.json, "received");
    return (id && submission->received) ||
           fail(error, "%s gave no receipt; check the address", login->address);
}
