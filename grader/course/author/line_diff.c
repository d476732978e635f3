#include "author/line_diff.h"

#include "base/text.h"

#include <git2.h>

enum { SHOWN_BYTES = 200, CONTEXT_LINES = 2 };

typedef struct {
    Buf *out;
    size_t lines, most;
} Listing;

static int add_hunk(const git_diff_delta *delta, const git_diff_hunk *hunk, void *context) {
    (void)delta;
    const Listing *listing = context;
    if (hunk->old_lines && listing->lines < listing->most)
        buf_format(listing->out, "@ line %d\n", hunk->old_start);
    return 0;
}

static int add_line(const git_diff_delta *delta, const git_diff_hunk *hunk,
                    const git_diff_line *line, void *context) {
    (void)delta, (void)hunk;
    Listing *listing = context;
    Bytes text = {"", 0}, rest = {line->content, line->content_len};
    if (!strchr("+- ", line->origin) || listing->lines++ >= listing->most)
        return 0;
    bytes_next_line(&text, &rest);
    buf_format(listing->out, "%c ", line->origin);
    text_escape(listing->out, text, SHOWN_BYTES);
    buf_add_char(listing->out, '\n');
    return 0;
}

static void add_normalized(Buf *out, Bytes text) {
    buf_add(out, text);
    text_normalize_line_ends(out);
    buf_end_line(out);
}

void line_diff_write(Buf *out, Bytes before, Bytes after, bool as_table, size_t most_lines) {
    SCOPED(buf_dispose) Buf old = {0};
    SCOPED(buf_dispose) Buf new = {0};
    add_normalized(&old, before);
    add_normalized(&new, after);
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_FORCE_TEXT |
                                         (as_table ? GIT_DIFF_IGNORE_WHITESPACE_CHANGE : 0),
                                .context_lines = CONTEXT_LINES};
    Listing listing = {out, 0, most_lines};
    bool started = git_libgit2_init() >= 0;
    if (!started || git_diff_buffers(buf_text(&old), old.size, NULL, buf_text(&new), new.size, NULL,
                                     &options, NULL, NULL, add_hunk, add_line, &listing) != 0)
        buf_add_text(out, "(the lines cannot be compared)\n");
    if (started)
        git_libgit2_shutdown();
    if (listing.lines > most_lines)
        buf_format(out, "... and %zu more\n", listing.lines - most_lines);
}
