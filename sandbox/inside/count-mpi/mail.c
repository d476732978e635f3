#include "count-mpi/mail.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { LETTERS_MAX = 1 << 16, ARRIVALS_MAX = 1 << 16, OPEN_MAX = 1 << 12 };

typedef struct {
    _Alignas(64) CountGuard guard;
    _Atomic uint32_t count;
    Letter letters[LETTERS_MAX];
} Mailbox;

// These are numbered from 1.
typedef struct {
    uint32_t next;
    Letter letter;
} Arrival;

typedef struct {
    Gathering gathering;
    int arrived;
    uint32_t first;
} Open;

typedef struct {
    CountGuard guard;
    uint32_t open_count, used, first_free;
    Open open[OPEN_MAX];
    Arrival arrivals[ARRIVALS_MAX];
    Mailbox mailboxes[];
} Office;

int world_rank, world_size;
static Office *office;
static void (*progress)(void);

bool mail_open(void) {
    progress = (void (*)(void))dlsym(RTLD_DEFAULT, "opal_progress");
    if (!progress)
        pargrade_count_give_up("only programs for Open MPI can be counted");
    if (pargrade_count_is_followed())
        office = pargrade_count_share("count-mail",
                                      sizeof(Office) + (size_t)world_size * sizeof(Mailbox));
    return office != NULL;
}

void mpi_progress(void) {
    progress();
}

void mail_send(int rank, const Letter *letter) {
    Mailbox *box = &office->mailboxes[rank];
    pargrade_count_lock(&box->guard);
    if (box->count == LETTERS_MAX)
        pargrade_count_give_up("a rank is sent more than 65536 messages between two of its calls");
    else {
        box->letters[box->count] = *letter;
        box->count++;
        pargrade_count_ring(rank, letter->key);
    }
    pargrade_count_unlock(&box->guard);
}

// Reading a letter may send a reply, so it is done without the guard.
bool mail_fetch(void (*read)(const Letter *)) {
    Mailbox *box = &office->mailboxes[world_rank];
    if (!box->count)
        return false;
    for (uint32_t done = 0;;) {
        for (; done < box->count; done++)
            read(&box->letters[done]);
        pargrade_count_lock(&box->guard);
        bool is_all = done == box->count;
        if (is_all)
            box->count = 0;
        pargrade_count_unlock(&box->guard);
        if (is_all)
            return true;
    }
}

bool mail_listen(uint64_t key) {
    Mailbox *box = &office->mailboxes[world_rank];
    pargrade_count_lock(&box->guard);
    bool is_empty = !box->count;
    if (is_empty)
        pargrade_count_listen(key);
    pargrade_count_unlock(&box->guard);
    return is_empty;
}

static Open *find_open(const Gathering *gathering) {
    for (Open *open = office->open; open < office->open + office->open_count; open++)
        if (open->gathering.comm == gathering->comm &&
            open->gathering.sequence == gathering->sequence)
            return open;
    if (office->open_count == OPEN_MAX)
        return NULL;
    office->open[office->open_count] = (Open){.gathering = *gathering};
    return &office->open[office->open_count++];
}

static bool add_arrival(Open *open, const Letter *letter) {
    uint32_t number = office->first_free;
    if (number)
        office->first_free = office->arrivals[number].next;
    else if (office->used + 1 < ARRIVALS_MAX)
        number = ++office->used;
    else
        return false;
    office->arrivals[number] = (Arrival){open->first, *letter};
    open->first = number;
    open->arrived++;
    return true;
}

static void take_arrivals(Letter *letters, Open *open) {
    for (uint32_t number = open->first, next; number; number = next) {
        next = office->arrivals[number].next;
        *letters++ = office->arrivals[number].letter;
        office->arrivals[number].next = office->first_free;
        office->first_free = number;
    }
    *open = office->open[--office->open_count];
}

static void follow(Letter *letter, const Letter *cause) {
    letter->stamp = later(letter->stamp, cause->stamp);
    letter->key = larger(letter->key, cause->key);
}

static int by_source(const void *a, const void *b) {
    return ((const Letter *)a)->source - ((const Letter *)b)->source;
}

static void release(const Gathering *gathering, Letter *letters) {
    int size = gathering->size, root = gathering->root;
    qsort(letters, (size_t)size, sizeof *letters, by_source);
    Letter all = letters[0];
    for (int i = 1; i < size; i++) {
        follow(&all, &letters[i]);
        if (gathering->needs == NEEDS_LOWER)
            follow(&letters[i], &all);
    }
    for (int i = 0; i < size; i++) {
        if (gathering->needs == NEEDS_ALL || (gathering->needs == ROOT_NEEDS_ALL && i == root))
            follow(&letters[i], &all);
        if (gathering->needs == NEEDS_ROOT)
            follow(&letters[i], &letters[root]);
    }
    // Until all have their letters, none may choose.
    pargrade_count_hold_back();
    for (int i = 0; i < size; i++)
        mail_send(letters[i].sender, &letters[i]);
}

void mail_arrive(const Gathering *gathering, const Letter *letter) {
    Letter *letters = NULL;
    pargrade_count_lock(&office->guard);
    Open *open = find_open(gathering);
    if (!open || !add_arrival(open, letter))
        pargrade_count_give_up("the program has more than 4096 collective calls under way");
    else if (open->arrived == gathering->size) {
        letters = malloc((size_t)gathering->size * sizeof *letters);
        if (!letters)
            abort();
        take_arrivals(letters, open);
    }
    pargrade_count_unlock(&office->guard);
    if (letters)
        release(gathering, letters);
    free(letters);
}
