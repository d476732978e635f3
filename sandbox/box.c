#include "sandbox/box.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

// Generous: a loaded machine may take long to free many gigabytes.
enum { ANSWER_SECONDS = 120 };

static bool fail_gone(const Sandbox *box, Error *error) {
    SCOPED(buf_dispose) Buf said = {0};
    SCOPED(buf_dispose) Buf shown = {0};
    if (errno != EPIPE && errno != ECONNRESET)
        return fail_errno(error, "cannot talk to the sandbox");
    if (lseek(box->complaints, 0, SEEK_SET) == 0)
        fd_read_up_to(&said, box->complaints, 4 * KIB);
    text_escape_line(&shown, bytes_trim(buf_bytes(&said)), 4 * KIB);
    return fail(error, "%s",
                shown.size ? buf_text(&shown) : "the sandbox's first process was killed");
}

bool box_listen(Message *out, Sandbox *box, Error *error) {
    if (!channel_receive(out, box->channel))
        return fail_gone(box, error);
    if (out->kind == MESSAGE_ENDED) {
        box->end.happened = true;
        box->end.moment = out->event.moment;
        box->end.status = out->event.status;
    }
    return true;
}

static bool await_message(const Sandbox *box, Error *error) {
    struct pollfd channel = {box->channel, POLLIN, 0};
    for (double deadline = clock_seconds() + ANSWER_SECONDS; poll(&channel, 1, 1000) <= 0;)
        if (clock_seconds() > deadline)
            return fail(error, "the sandbox gave no answer within %d s", ANSWER_SECONDS);
    return true;
}

bool box_ask(Message *answer, Sandbox *box, const Message *request, Error *error) {
    if (!channel_send(box->channel, request))
        return fail_gone(box, error);
    do {
        message_dispose(answer);
        if (!await_message(box, error) || !box_listen(answer, box, error))
            return false;
    } while (answer->kind != request->kind);
    SCOPED(arena_dispose) Arena arena = {0};
    const char *what = text_shown(&arena, answer->text);
    errno = answer->failure;
    return !answer->failure || fail_errno(error, "in the sandbox: %s", what);
}
