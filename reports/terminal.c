#include "reports/terminal.h"

#include "base/text.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

Terminal terminal_of(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    bool interactive = isatty(fileno(stream)) && !string_equal(getenv("TERM"), "dumb");
    struct winsize size = {0};
    if (interactive)
        ioctl(fileno(stream), TIOCGWINSZ, &size);
    return (Terminal){stream, interactive, interactive && !(no_colour && no_colour[0]),
                      size.ws_col};
}

Tone tone_of(Verdict verdict) {
    return verdict == VERDICT_PASSED   ? TONE_GOOD
           : verdict_is_final(verdict) ? TONE_BAD
                                       : TONE_PENDING;
}

void terminal_write(const Terminal *terminal, Tone tone, const char *text) {
    static const char *const codes[] = {
        [TONE_GOOD] = "32", [TONE_BAD] = "31", [TONE_PENDING] = "33", [TONE_HEADING] = "1"};
    SCOPED(buf_dispose) Buf shown = {0};
    text_escape(&shown, bytes_of(text ? text : ""), SIZE_MAX);
    if (terminal->coloured && tone != TONE_PLAIN)
        fprintf(terminal->stream, "\033[%sm%s\033[0m", codes[tone], buf_text(&shown));
    else
        fputs(buf_text(&shown), terminal->stream);
}

void terminal_write_block(const Terminal *terminal, const char *indent, const char *text) {
    SCOPED(buf_dispose) Buf block = {0};
    text_indent(&block, bytes_of(text ? text : ""), indent);
    terminal_write(terminal, TONE_PLAIN, buf_text(&block));
}

// Combining marks take no column, and East Asian scripts two.
static size_t columns_of(uint32_t code) {
    return g_unichar_iszerowidth(code) ? 0 : 1 + (size_t)g_unichar_iswide(code);
}

// The bytes that fill at most `*columns` columns, which it sets to those that they do fill.
static size_t measure(size_t *columns, Bytes text) {
    size_t used = 0, at = 0;
    while (at < text.size) {
        uint32_t code = 0;
        size_t length = utf8_decode(&code, bytes_slice(text, at, text.size));
        if (used + columns_of(code) > *columns)
            break;
        used += columns_of(code);
        at += length ? length : 1;
    }
    *columns = used;
    return at;
}

size_t terminal_width_of(const char *text) {
    size_t columns = SIZE_MAX;
    measure(&columns, bytes_of(text));
    return columns;
}

const char *terminal_fit(Arena *arena, const char *text, size_t width) {
    Buf shown = {0};
    text = text ? text : "";
    text_escape_line(&shown, (Bytes){text, strcspn(text, "\n")}, 8 * width);
    if (terminal_width_of(buf_text(&shown)) > width) {
        size_t columns = width - strlen("...");
        buf_resize(&shown, measure(&columns, buf_bytes(&shown)));
        buf_add_text(&shown, "...");
    }
    return buf_finish(&shown, arena);
}

void terminal_write_cell(const Terminal *terminal, Tone tone, const char *text, size_t width) {
    size_t used = terminal_width_of(text);
    terminal_write(terminal, tone, text);
    fprintf(terminal->stream, "%*s", (int)(width > used ? width - used : 0) + 2, "");
}

const char *points_text(Arena *arena, double points) {
    char *text = arena_format(arena, "%.4f", points);
    size_t length = strlen(text);
    while (text[length - 1] == '0')
        length--;
    text[text[length - 1] == '.' ? length - 1 : length] = '\0';
    return text;
}

const char *score_text(Arena *arena, const Grade *grade) {
    return arena_format(arena, "%s/%s",
                        grade_has_score(grade) ? points_text(arena, grade->earned) : "-",
                        points_text(arena, grade->max_score));
}

const char *standing_text(Arena *arena, const Grade *grade) {
    if (grade->excused)
        return "excused";
    return arena_format(arena, "%s %s%s", score_text(arena, grade),
                        verdict_words(grade->tests.verdict), grade->late ? ", late" : "");
}
