#include "count-mpi/matching.h"

#include <stdlib.h>

typedef struct Unread {
    struct Unread *next;
    Letter letter;
} Unread;

typedef struct {
    Unread *first, **end;
} Inbox;

CountGuard matching_guard;
static Inbox *inboxes; // by sender
static Operation *posted, **posted_end = &posted;
static size_t deferred_count;

static Inbox *inbox_of(int sender) {
    if (!inboxes) {
        inboxes = allocate((size_t)world_size * sizeof *inboxes);
        for (int i = 0; i < world_size; i++)
            inboxes[i].end = &inboxes[i].first;
    }
    return &inboxes[sender];
}

static bool fits(const Operation *receive, const Letter *letter) {
    int tag = receive->transfer.tag;
    return receive->comm == letter->comm && (tag == MPI_ANY_TAG || tag == letter->tag) &&
           (receive->peer == MPI_ANY_SOURCE || receive->peer == letter->sender);
}

static void finish(Operation *operation, CountStamp stamp, uint64_t key) {
    operation->stamp = stamp;
    operation->key = key;
    if (!operation->is_orphan) {
        operation->is_done = true;
        return;
    }
    if (operation->real != MPI_REQUEST_NULL)
        PMPI_Request_free(&operation->real);
    free(operation);
}

int transfer_receive(Operation *receive, int source, int tag) {
    const Transfer *t = &receive->transfer;
    receive->is_deferred = false;
    return PMPI_Irecv(t->buffer, t->count, t->type, source, tag, t->comm, &receive->real);
}

static void deliver(Operation *receive, const Letter *letter) {
    uint64_t key = larger(receive->key, letter->key);
    if (receive->is_deferred)
        transfer_receive(receive, letter->source, letter->tag);
    if (receive->is_students && !letter->is_counted && letter->sender != world_rank)
        pargrade_count_sent(letter->bytes);
    Letter reply = {
        .stamp = receive->stamp, .key = key + 1, .operation = letter->operation, .is_reply = true};
    if (reply.operation)
        mail_send(letter->sender, &reply);
    finish(receive, letter->stamp, key);
}

static Operation *unpost(Operation **link) {
    Operation *receive = *link;
    *link = receive->next;
    if (!*link)
        posted_end = link;
    deferred_count -= receive->is_deferred;
    return receive;
}

static void read_letter(const Letter *letter) {
    if (letter->is_reply) {
        finish(letter->operation, letter->stamp, letter->key);
        return;
    }
    Operation **link = &posted;
    while (*link && !fits(*link, letter))
        link = &(*link)->next;
    if (*link && !(*link)->is_deferred) {
        deliver(unpost(link), letter);
        return;
    }
    Inbox *inbox = inbox_of(letter->sender);
    Unread *unread = allocate(sizeof *unread);
    unread->letter = *letter;
    *inbox->end = unread;
    inbox->end = &unread->next;
}

bool matching_fetch(void) {
    return mail_fetch(read_letter);
}

static Unread **find_from(int sender, const Operation *receive) {
    Unread **link = &inbox_of(sender)->first;
    while (*link && !fits(receive, &(*link)->letter))
        link = &(*link)->next;
    return *link ? link : NULL;
}

static Unread **find(const Operation *receive) {
    if (receive->peer != MPI_ANY_SOURCE)
        return find_from(receive->peer, receive);
    Unread **earliest = NULL;
    for (int sender = 0; sender < world_size; sender++) {
        Unread **link = find_from(sender, receive);
        if (link && (!earliest || (*link)->letter.key < (*earliest)->letter.key))
            earliest = link;
    }
    return earliest;
}

const Letter *matching_find(const Operation *receive) {
    Unread **link = find(receive);
    return link ? &(*link)->letter : NULL;
}

void matching_take(Operation *receive) {
    Unread **link = find(receive);
    if (!link)
        return;
    Unread *unread = *link;
    *link = unread->next;
    if (!*link)
        inbox_of(unread->letter.sender)->end = link;
    deliver(receive, &unread->letter);
    free(unread);
}

static bool overlap(const Operation *a, const Operation *b) {
    int first = a->transfer.tag, second = b->transfer.tag;
    return a->comm == b->comm &&
           (first == second || first == MPI_ANY_TAG || second == MPI_ANY_TAG) &&
           (a->peer == b->peer || a->peer == MPI_ANY_SOURCE || b->peer == MPI_ANY_SOURCE);
}

bool matching_is_in_doubt(const Operation *receive) {
    for (const Operation *other = posted; other && deferred_count; other = other->next)
        if (other->is_deferred && overlap(other, receive))
            return true;
    return receive->peer == MPI_ANY_SOURCE;
}

void matching_post(Operation *receive) {
    receive->is_deferred = matching_is_in_doubt(receive);
    if (!receive->is_deferred && find(receive)) {
        matching_take(receive);
        return;
    }
    receive->next = NULL;
    *posted_end = receive;
    posted_end = &receive->next;
    deferred_count += receive->is_deferred;
}

void matching_withdraw(Operation *receive) {
    Operation **link = &posted;
    while (*link && *link != receive)
        link = &(*link)->next;
    if (*link)
        unpost(link);
}

// Of the receives that could take the earliest letter, this finds the first, as MPI would.
static Operation **next_to_choose(uint64_t *key) {
    Operation **chosen = NULL;
    *key = KEY_BLOCKED;
    for (Operation **link = &posted; *link && deferred_count; link = &(*link)->next) {
        const Letter *letter = (*link)->is_deferred ? matching_find(*link) : NULL;
        if (letter && letter->key < *key) {
            *key = letter->key;
            chosen = link;
        }
    }
    return chosen;
}

uint64_t matching_next_choice(void) {
    uint64_t key;
    next_to_choose(&key);
    return key;
}

void matching_choose(void) {
    uint64_t key;
    Operation **link = next_to_choose(&key);
    if (link)
        matching_take(unpost(link));
}

void matching_release_all(void) {
    while (posted) {
        Operation *receive = unpost(&posted);
        if (receive->is_deferred)
            transfer_receive(receive, receive->transfer.peer, receive->transfer.tag);
    }
}
