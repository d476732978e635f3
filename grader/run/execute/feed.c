#include "execute/feed.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// What a pipe takes at once.
#define MAX_BATCH (64 * KIB)
#define MAX_INPUT (64 * MIB)

// Where the line that starts at `start` ends, with its line end; 0 if it has none yet.
static size_t end_of_line(const Buf *text, size_t start) {
    const char *end = memchr(buf_text(text) + start, '\n', text->size - start);
    return end ? (size_t)(end - text->data) + 1 : 0;
}

static bool read_batches(Feed *feed, const char *path, Arena *arena, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    if (path && !fs_read(&text, path, MAX_INPUT, error))
        return false;
    Bytes line, rest = buf_bytes(&text);
    while (bytes_next_line(&line, &rest)) {
        if (line.size >= MAX_BATCH)
            return fail(error,
                        "with a cadence, a line of standard input must be under %s; "
                        "put the bulk of a batch in a file",
                        format_size(arena, MAX_BATCH));
        if (!bytes_trim(line).size)
            continue;
        buf_add(&feed->input, line);
        buf_add_char(&feed->input, '\n');
        feed->batches++;
    }
    return feed->batches >= 2 ||
           fail(error, "a cadence needs at least two lines of standard input, one for each batch");
}

static void release_batch(Feed *feed) {
    feed->released = end_of_line(&feed->input, feed->released);
    feed->released_at = feed->looked_at = clock_seconds();
}

static void write_released(Feed *feed) {
    if (feed->written == feed->released)
        return;
    ssize_t count =
        write(feed->fd, feed->input.data + feed->written, feed->released - feed->written);
    feed->written += count > 0 ? (size_t)count : 0;
    // The program has answered a batch by now, so it has the pipe open, and will read to its end.
    if (feed->written == feed->input.size) {
        close(feed->fd);
        feed->fd = -1;
    }
}

bool feed_open(Feed *feed, const RunOrder *order, Arena *arena, Error *error) {
    *feed = (Feed){.done = order->batch_done, .fd = -1, .output_limit = order->limits.output};
    char *folder;
    if (!feed->done)
        return true;
    if (!read_batches(feed, order->input->input, arena, error) ||
        !fs_make_temporary(&folder, arena, NULL, "pargrade-feed-", error))
        return false;
    feed->folder = folder;
    feed->pipe = path_join(arena, folder, "input");
    // The box may run as another user; the folder keeps everyone else out.
    if (mkfifo(feed->pipe, 0600) != 0 || chmod(feed->pipe, 0644) != 0)
        return fail_errno(error, "cannot make the pipe %s", feed->pipe);
    feed->fd = open(feed->pipe, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (feed->fd < 0)
        return fail_errno(error, "cannot open the pipe %s", feed->pipe);
    release_batch(feed);
    write_released(feed);
    return true;
}

static void read_new_output(Feed *feed, Sandbox *sandbox) {
    SCOPED(fd_dispose) int fd = sandbox_open(sandbox, "log/rank-0.out");
    if (fd >= 0 && lseek(fd, (off_t)feed->output.size, SEEK_SET) >= 0)
        fd_read_up_to(&feed->output, fd, feed->output_limit - feed->output.size);
}

// One search over all new lines, so that a flood of them costs little.
static bool finds_answer(Feed *feed) {
    const char *start = buf_text(&feed->output) + feed->searched;
    const char *end = memrchr(start, '\n', feed->output.size - feed->searched);
    if (!end)
        return false;
    SCOPED(buf_dispose) Buf unused = {0};
    Bytes lines = {start, (size_t)(end - start) + 1};
    feed->searched += lines.size;
    return match_output(&unused, MATCH_REGEX, bytes_of(feed->done), lines, &(MatchOptions){0}) ==
           MATCH_HOLDS;
}

static void note_answer(Feed *feed) {
    double at_least = feed->looked_at - feed->released_at;
    // The first batch has the program's start in it.
    if (++feed->answered > 1 && (!feed->slowest || at_least > feed->at_least)) {
        feed->slowest = feed->answered;
        feed->at_least = at_least;
        feed->at_most = clock_seconds() - feed->released_at;
    }
    if (feed->answered < feed->batches)
        release_batch(feed);
}

void feed_attend(Feed *feed, Sandbox *sandbox) {
    if (!feed->pipe || feed->answered == feed->batches)
        return;
    double now = clock_seconds();
    read_new_output(feed, sandbox);
    if (finds_answer(feed))
        note_answer(feed);
    else
        feed->looked_at = now;
    write_released(feed);
}

void feed_record(Evidence *out, Feed *feed, Sandbox *sandbox, Arena *arena) {
    if (!feed->pipe)
        return;
    feed_attend(feed, sandbox);
    // The output is a file, in which a program could fill in its results afterwards.
    Bytes printed = evidence_get(out, evidence_stream_name(arena, false, 0));
    bool intact = bytes_equal(bytes_slice(printed, 0, feed->output.size), buf_bytes(&feed->output));
    json_object_set_new(out->facts, "batches",
                        json_pack("{sisisbsisfsf}", "count", feed->batches, "answered",
                                  feed->answered, "rewritten", !intact, "slowest", feed->slowest,
                                  "at_least", feed->at_least, "at_most", feed->at_most));
}

void feed_dispose(Feed *feed) {
    if (feed->pipe && feed->fd >= 0)
        close(feed->fd);
    if (feed->folder)
        fs_remove_tree(feed->folder);
    buf_dispose(&feed->input);
    buf_dispose(&feed->output);
}
