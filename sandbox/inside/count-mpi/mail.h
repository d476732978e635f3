// MPI in a counted run: its theory of operation, and the mail between the ranks.
//
// These functions stand in front of MPI's, and call them by their PMPI_ names. With each message
// goes a letter through shared memory, which has the sender's stamp and key. The receiver matches
// letters as MPI would match the messages, but in the order of their keys, and then receives from
// the source that it has chosen. A rank waits here, where the others can see that it does, and
// enters MPI's own wait only when that is about to end.
#ifndef INSIDE_COUNT_MPI_MAIL_H
#define INSIDE_COUNT_MPI_MAIL_H

#include "count/ranks.h"

#pragma GCC visibility push(hidden)

typedef struct Operation Operation;

typedef struct {
    CountStamp stamp;
    uint64_t key;
    // Of a message, the sender's operation if that waits for the receiver. Of a reply, the same.
    Operation *operation;
    bool is_reply;
    bool is_counted; // among the bytes that the student has sent
    uint64_t comm, bytes;
    int sender, source, tag; // the sender's rank in the world, and in the communicator
} Letter;

// Whose arrival a rank needs before it can leave a collective.
typedef enum { NEEDS_ALL, NEEDS_ROOT, ROOT_NEEDS_ALL, NEEDS_LOWER } Needs;

typedef struct {
    uint64_t comm, sequence;
    int size, root;
    Needs needs;
} Gathering;

extern int world_rank, world_size;

bool mail_open(void);
void mail_send(int rank, const Letter *letter);
// Hands each new letter to `read`. False if there was none.
bool mail_fetch(void (*read)(const Letter *));
// Shows `key` as pargrade_count_listen does. False, without that, if there is new mail.
bool mail_listen(uint64_t key);
// When all have arrived, each gets its letter back as a reply, with the stamp that it needs.
void mail_arrive(const Gathering *gathering, const Letter *letter);

// Lets MPI move messages, and gives the core away if there are none.
void mpi_progress(void);

#pragma GCC visibility pop

#endif
