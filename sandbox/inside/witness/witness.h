// The witness is preloaded into every student's program, and says where it crashed, exited or hung.
#ifndef INSIDE_WITNESS_H
#define INSIDE_WITNESS_H

#include "common/events.h"

#include <signal.h>
#include <ucontext.h>

#pragma GCC visibility push(hidden)

// Gives this thread and all later ones a stack for signal handlers, which outlasts an overflow.
void stacks_start(void);

// Looks up what describe_signal needs and cannot look up in a handler.
void describe_prepare(void);
void describe_signal(Text *out, const siginfo_t *signal, const ucontext_t *context);
// After a call through a bad pointer there is no frame to unwind: steps back to the call.
void context_undo_bad_call(ucontext_t *context, const siginfo_t *signal);

#pragma GCC visibility pop

#endif
