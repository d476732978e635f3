// Appends events, one JSON object a line, to the file $PARGRADE_EVENTS. Safe in a signal handler.
#ifndef INSIDE_EVENTS_H
#define INSIDE_EVENTS_H

#include "common/frames.h"

#include <stddef.h>

#pragma GCC visibility push(hidden)

enum { TEXT_MAX = 4096, EVENT_TEXT_MAX = 300 };

// Text made without malloc or printf. Starts as {0}; what does not fit is dropped.
typedef struct {
    size_t size;
    char data[TEXT_MAX];
} Text;

void text_add(Text *text, const char *more);
void text_add_number(Text *text, uint64_t number, unsigned base);

void event_begin(Text *event, const char *kind);
void event_put_number(Text *event, const char *key, uint64_t number);
// Cut after EVENT_TEXT_MAX bytes. What is not printable ASCII becomes "?".
void event_put_text(Text *event, const char *key, const char *value);
void event_put_frames(Text *event, const Frames *frames);
// One write. Does nothing without $PARGRADE_EVENTS, or once the file is over 256 KiB.
void event_send(Text *event);

#pragma GCC visibility pop

#endif
