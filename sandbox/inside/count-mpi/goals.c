// Waiting and polling.
#include "count-mpi/matching.h"

// A program may well poll a few times, and then go on with its work.
enum { POLLS_BEFORE_WAITING = 6, LONGEST_ROUND = 1000 };

// A loop that only polls. It sees nothing new until its horizon moves, which it does after each
// whole round of its polls, to the earliest of what those have missed.
typedef struct {
    uint64_t horizon, next;
    uint64_t first_poll; // of the round
    unsigned polls, rounds;
} Idling;

static __thread Idling idling;
// All letters up to this key have come.
static __thread uint64_t complete_until;

static bool has_really_ended(MPI_Request request) {
    int has_ended = true;
    PMPI_Request_get_status(request, &has_ended, MPI_STATUS_IGNORE);
    return has_ended;
}

static uint64_t key_of_request(const Operation *operation, MPI_Request handle) {
    if (operation && pargrade_count_is_followed())
        return operation->is_done ? operation->key : KEY_BLOCKED;
    return has_really_ended(operation ? operation->real : handle) ? 0 : KEY_AWAY;
}

static uint64_t key_of_requests(Goal *goal) {
    uint64_t earliest = KEY_BLOCKED, latest = 0;
    goal->chosen = MPI_UNDEFINED;
    for (int i = 0; i < goal->count; i++) {
        const Operation *operation = goal->operations[i];
        if (operation ? !operation->is_active : goal->handles[i] == MPI_REQUEST_NULL)
            continue;
        uint64_t key = key_of_request(operation, goal->handles[i]);
        latest = larger(latest, key);
        if (key < earliest || goal->chosen == MPI_UNDEFINED) {
            earliest = key;
            goal->chosen = i;
        }
    }
    return goal->needs_all || goal->chosen == MPI_UNDEFINED ? latest : earliest;
}

static uint64_t key_of_message(Goal *goal) {
    const Transfer *t = &goal->receive->transfer;
    if (!pargrade_count_is_followed()) {
        int is_there;
        MPI_Status status;
        PMPI_Iprobe(t->peer, t->tag, t->comm, &is_there, &status);
        goal->chosen = is_there ? status.MPI_SOURCE : MPI_UNDEFINED;
        goal->tag = t->tag;
        return is_there ? 0 : KEY_AWAY;
    }
    const Letter *letter = matching_find(goal->receive);
    if (!letter)
        return KEY_BLOCKED;
    goal->chosen = letter->source;
    goal->tag = letter->tag;
    goal->stamp = letter->stamp;
    return letter->key;
}

static void fetch(void) {
    if (!pargrade_count_is_followed())
        matching_release_all();
    else if (matching_fetch())
        idling.polls = 0;
}

static bool is_choice(const Goal *goal) {
    return goal->receive ? matching_is_in_doubt(goal->receive) : !goal->needs_all;
}

// A letter may have come just before the turn, so the caller has to look again.
static bool gains_turn(uint64_t key) {
    if (!mail_listen(key) || !pargrade_count_has_turn(key) || key >= KEY_AWAY)
        return false;
    complete_until = larger(complete_until, key);
    return true;
}

typedef enum { MET, MISSED, LOOK_AGAIN, WAIT } Outcome;

// `horizon` is KEY_BLOCKED for a call that waits.
static Outcome look(Goal *goal, uint64_t horizon) {
    fetch();
    goal->key = goal->receive ? key_of_message(goal) : key_of_requests(goal);
    if (goal->key < KEY_AWAY && horizon == KEY_BLOCKED && !is_choice(goal))
        return MET;
    if (!pargrade_count_is_followed())
        return goal->key < KEY_AWAY ? MET : horizon == KEY_BLOCKED ? WAIT : MISSED;
    uint64_t choice = matching_next_choice(), key = smaller(smaller(choice, goal->key), horizon);
    if (key > complete_until)
        return gains_turn(key) ? LOOK_AGAIN : WAIT;
    if (choice == key) {
        matching_choose();
        return LOOK_AGAIN;
    }
    if (goal->key == key)
        return MET;
    idling.next = smaller(idling.next, smaller(choice, goal->key));
    return MISSED;
}

static bool pursue(Goal *goal, uint64_t horizon) {
    for (;;) {
        pargrade_count_lock(&matching_guard);
        Outcome outcome = look(goal, horizon);
        pargrade_count_unlock(&matching_guard);
        if (outcome == MET || outcome == MISSED)
            return outcome == MET;
        if (outcome == WAIT)
            mpi_progress();
    }
}

void goal_await(Goal *goal) {
    pursue(goal, KEY_BLOCKED);
}

void goal_take_turn(void) {
    Operation never = {.is_active = true, .real = MPI_REQUEST_NULL}, *operation = &never;
    Goal goal = {.count = 1, .handles = &never.real, .operations = &operation};
    pursue(&goal, pargrade_count_next_key());
}

static uint64_t signature(const Goal *goal) {
    if (!goal->receive)
        return mix((uintptr_t)(goal->count ? goal->handles[0] : NULL), (uint64_t)goal->count);
    const Operation *receive = goal->receive;
    return mix(mix(receive->comm, (uint64_t)receive->peer), (uint64_t)receive->transfer.tag);
}

static bool ends_round(const Goal *goal) {
    if (!idling.polls++) {
        idling.first_poll = signature(goal);
        return false;
    }
    return signature(goal) == idling.first_poll || idling.polls > LONGEST_ROUND;
}

static bool moves_horizon(void) {
    pargrade_count_lock(&matching_guard);
    bool has_turn = gains_turn(idling.next);
    pargrade_count_unlock(&matching_guard);
    if (has_turn)
        idling = (Idling){.horizon = idling.next, .next = KEY_AWAY, .rounds = idling.rounds};
    return has_turn;
}

bool goal_poll(Goal *goal, Call *call) {
    if (!call->count.is_idle)
        idling = (Idling){.horizon = pargrade_count_horizon(), .next = KEY_AWAY};
    bool is_met = pursue(goal, idling.horizon);
    if (!is_met && ends_round(goal) && ++idling.rounds >= POLLS_BEFORE_WAITING) {
        if (moves_horizon())
            is_met = pursue(goal, idling.horizon);
        else
            mpi_progress();
    }
    call->polled_in_vain = !is_met;
    return is_met;
}

void goal_take_message(const Goal *goal) {
    Operation receive = *goal->receive;
    receive.stamp = pargrade_count_now();
    receive.key = pargrade_count_next_key();
    pargrade_count_lock(&matching_guard);
    matching_take(&receive);
    pargrade_count_unlock(&matching_guard);
}
