// What the supervisor and a box's init say to each other. Built into both, so it uses libc alone.
#ifndef SANDBOX_CHANNEL_H
#define SANDBOX_CHANNEL_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { CHANNEL_FD = 3, CHANNEL_MAX_FDS = 8, CHANNEL_TEXT_SIZE = 4096 };

// Each request is answered by a message of the same kind.
typedef enum {
    MESSAGE_SET_UP, // sends the seccomp program; gets the VIEW_ descriptors
    MESSAGE_CREATE, // sends a path and a mode; gets a descriptor to write to
    MESSAGE_CLEAR,  // sends a path
    MESSAGE_START,  // sends the START_ descriptors; gets the moment of the start
    MESSAGE_SWEEP,  // may send a signal; ends every process, empties the scratch; gets the usage
    MESSAGE_ENDED,  // unasked: the command's first process ended
} MessageKind;

// The last two exist only in an isolated box.
enum { VIEW_ROOT, VIEW_PROC, VIEW_TMP, VIEW_SHM, VIEW_SEGMENTS, VIEW_COUNT };
// START_WORDS holds the folder, the input, argv and the environment, each word ended by a NUL.
// From START_GROUPS on come the cgroups to join.
enum { START_WORDS, START_OUTPUT, START_ERRORS, START_GROUPS };

typedef struct {
    MessageKind kind;
    int failure; // an errno in an answer; `text` then says what failed
    union {
        struct {
            uint64_t stack, tasks;
            cpu_set_t cores; // none for any
        } limits;
        bool filtered;
        unsigned mode;
        int parting_signal;
        struct {
            unsigned arguments, variables;
        } words;
        struct {
            double moment; // on CLOCK_MONOTONIC
            int status;    // from wait()
        } event;
        struct {
            double cpu_seconds;
            uint64_t largest_process;
        } usage;
    };
    int fd_count, fds[CHANNEL_MAX_FDS];
    char text[CHANNEL_TEXT_SIZE];
} Message;

// On failure errno is set. Received descriptors are closed on exec.
bool channel_send(int channel, const Message *message);
bool channel_receive(Message *out, int channel);
void message_add_fd(Message *message, int fd);
// Closes its descriptors.
void message_dispose(Message *message);

#endif
