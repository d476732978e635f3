#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "common/events.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// The grader reads this much, and takes a longer file for one that lacks events.
enum { FILE_MAX = 256 * 1024 };

static Text events_path;

// A copy, because a program that runs over its stack often ruins the environment as well.
__attribute__((constructor)) static void find_events_file(void) {
    const char *path = events_path.size ? NULL : getenv("PARGRADE_EVENTS");
    if (path)
        text_add(&events_path, path);
}

static void text_add_char(Text *text, char byte) {
    if (text->size + 1 >= TEXT_MAX)
        return;
    text->data[text->size++] = byte;
    text->data[text->size] = '\0';
}

void text_add(Text *text, const char *more) {
    while (*more)
        text_add_char(text, *more++);
}

void text_add_number(Text *text, uint64_t number, unsigned base) {
    if (number >= base)
        text_add_number(text, number / base, base);
    text_add_char(text, "0123456789abcdef"[number % base]);
}

static void put_key(Text *event, const char *key) {
    text_add(event, event->size ? ",\"" : "{\"");
    text_add(event, key);
    text_add(event, "\":");
}

void event_begin(Text *event, const char *kind) {
    event->size = 0;
    event_put_text(event, "event", kind);
}

void event_put_number(Text *event, const char *key, uint64_t number) {
    put_key(event, key);
    text_add_number(event, number, 10);
}

void event_put_text(Text *event, const char *key, const char *value) {
    put_key(event, key);
    text_add_char(event, '"');
    for (size_t i = 0; i < EVENT_TEXT_MAX && value[i]; i++) {
        if (value[i] == '"' || value[i] == '\\')
            text_add_char(event, '\\');
        text_add_char(event, (char)(value[i] >= ' ' && value[i] <= '~' ? value[i] : '?'));
    }
    text_add_char(event, '"');
}

void event_put_frames(Text *event, const Frames *frames) {
    put_key(event, "frames");
    text_add_char(event, '[');
    for (uint32_t i = 0; i < frames->count; i++) {
        text_add(event, i ? "," : "");
        text_add_number(event, frames->addresses[i], 10);
    }
    text_add_char(event, ']');
}

void event_send(Text *event) {
    int saved = errno;
    text_add(event, "}\n");
    find_events_file();
    int fd = open(events_path.data, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0644);
    if (fd >= 0) {
        struct stat status;
        if (fstat(fd, &status) == 0 && status.st_size <= FILE_MAX)
            while (write(fd, event->data, event->size) < 0 && errno == EINTR)
                continue;
        close(fd);
    }
    errno = saved;
}
