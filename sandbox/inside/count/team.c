// Parallel regions and their barriers.
#include "count/team.h"

#include "count/gomp.h"

#include <stdlib.h>

__thread Member *member;

// The first thread to enter does this for all, so that none runs ahead of one that is not there
// yet.
static void seat_members(Team *team) {
    unsigned size = (unsigned)REAL(omp_get_num_threads)();
    team->members = system_memory(size * sizeof *team->members);
    for (; team->size < size; team->size++) {
        Seat *seat = team->size ? board_take_seat(team->start, team->key) : team->master;
        if (!seat)
            return;
        team->members[team->size] = (Member){.team = team, .seat = seat};
    }
    team_settle(team);
    team->barriers = 0;
}

static Member *join_team(Team *team) {
    pargrade_count_lock(&team->guard);
    if (!team->members)
        seat_members(team);
    pargrade_count_unlock(&team->guard);
    Member *joined = &team->members[REAL(omp_get_thread_num)()];
    if (joined->seat != team->master)
        self_sit(joined->seat);
    return joined;
}

// The last keeps its key, since the team goes on from there.
static void team_arrive(void) {
    if (++member->team->arrived < member->team->size) {
        turn_leave(KEY_BLOCKED);
        return;
    }
    turn_pass();
    seat_set_loose(self.seat, true);
}

static void wake_members(Team *team) {
    for (Member *each = team->members; each < team->members + team->size; each++) {
        seat_wake(each->seat, team->release.time);
        seat_set_loose(each->seat, false);
    }
}

static void team_depart(void) {
    Team *team = member->team;
    pargrade_count_lock(&team->guard);
    if (team->barriers == member->barriers++) {
        team_settle(team);
        wake_members(team);
    }
    CountStamp release = team->release;
    pargrade_count_unlock(&team->guard);
    turn_return(release, 0);
}

// The region ends in a barrier within the library, at which the thread may still run tasks.
static void run_member(void *context) {
    Team *team = context;
    bool is_team = REAL(omp_get_num_threads)() > 1;
    if (is_team && self.piece)
        board_give_up("the program starts threads in an OpenMP task, or in a long loop with a "
                      "dynamic schedule");
    member = is_team && board_is_followed() ? join_team(team) : NULL;
    member = board_is_followed() ? member : NULL;
    kin = (Kin){0};
    self.library_depth = 0;
    self_act_for(OWN_FRAME, team->place);
    team->function(team->data);
    kin_forget_children();
    self_log_work();
    if (member && board_is_followed())
        team_arrive();
    self.library_depth = 1;
}

typedef struct {
    Team team;
    Member *outer_member;
    Kin outer_kin;
    Anchor outer_anchor;
    int outer_depth;
} Region;

static void begin_region(Region *region, Outlined *function, void *data, const Frame *frame) {
    *region = (Region){.team = {.function = function,
                                .data = data,
                                .place = self_place_of_call(frame),
                                .master = self.seat},
                       .outer_member = member,
                       .outer_kin = kin,
                       .outer_anchor = self.anchor,
                       .outer_depth = self.library_depth};
    if (!self.seat)
        board_give_up("the program uses OpenMP in a thread that a library has started");
    else if (!self.piece) {
        board->uses_openmp = true;
        turn_return((CountStamp){0}, 0);
    }
    region->team.start = self_now();
    region->team.key = self.key;
    self.library_depth++;
}

static void end_region(Region *region) {
    Team *team = &region->team;
    if (team->members && board_is_followed()) {
        team_settle(team);
        seat_wake(self.seat, team->release.time);
        seat_set_loose(self.seat, false);
        for (unsigned i = 1; i < team->size; i++)
            seat_vacate(team->members[i].seat);
        turn_return(team->release, 0);
    }
    free(team->members);
    member = region->outer_member;
    kin = region->outer_kin;
    self_act_for(NULL, 0);
    self.anchor = region->outer_anchor;
    self.library_depth = region->outer_depth;
}

#define REGION(name, parameters, arguments)                                                        \
    GOMP(void, name, (Outlined * function, void *data, unsigned threads, UNPACK parameters)) {     \
        Region region;                                                                             \
        begin_region(&region, function, data, OWN_FRAME);                                          \
        REAL(name)(run_member, &region.team, threads, UNPACK arguments);                           \
        end_region(&region);                                                                       \
    }
#define LOOP_REGION(kind)                                                                          \
    REGION(GOMP_parallel_loop_##kind,                                                              \
           (long start, long end, long step, long chunk, unsigned flags),                          \
           (start, end, step, chunk, flags))
#define RUNTIME_LOOP_REGION(kind)                                                                  \
    REGION(GOMP_parallel_loop_##kind, (long start, long end, long step, unsigned flags),           \
           (start, end, step, flags))

REGION(GOMP_parallel, (unsigned flags), (flags))
REGION(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))
LOOP_REGION(static)
LOOP_REGION(dynamic)
LOOP_REGION(guided)
LOOP_REGION(nonmonotonic_dynamic)
LOOP_REGION(nonmonotonic_guided)
RUNTIME_LOOP_REGION(runtime)
RUNTIME_LOOP_REGION(nonmonotonic_runtime)
RUNTIME_LOOP_REGION(maybe_nonmonotonic_runtime)

GOMP(unsigned, GOMP_parallel_reductions,
     (Outlined * function, void *data, unsigned threads, unsigned flags)) {
    Region region;
    begin_region(&region, function, data, OWN_FRAME);
    region.team.reductions = *(void **)data;
    unsigned size = REAL(GOMP_parallel_reductions)(run_member, &region.team, threads, flags);
    end_region(&region);
    return size;
}

static bool arrive(void) {
    bool is_followed = member_is_followed();
    if (is_followed) {
        kin_forget_children();
        team_arrive();
    }
    self.library_depth++;
    return is_followed;
}

static void depart(bool is_followed) {
    self.library_depth--;
    if (is_followed && board_is_followed())
        team_depart();
}

#define BARRIER(name)                                                                              \
    GOMP(void, name, (void)) {                                                                     \
        bool is_followed = arrive();                                                               \
        REAL(name)();                                                                              \
        depart(is_followed);                                                                       \
    }                                                                                              \
    GOMP(bool, name##_cancel, (void)) {                                                            \
        bool is_followed = arrive(), is_cancelled = REAL(name##_cancel)();                         \
        if (is_cancelled)                                                                          \
            board_give_up("the program cancels a parallel region");                                \
        depart(is_followed);                                                                       \
        return is_cancelled;                                                                       \
    }

BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)

GOMP(bool, GOMP_single_start, (void)) {
    if (member_is_followed())
        turn_take_anew();
    return REAL(GOMP_single_start)();
}

// With copyprivate, all but the first wait at a barrier for it to end. Which is the first shows
// only afterwards, but it is the one that finds no other there.
GOMP(void *, GOMP_single_copy_start, (void)) {
    if (!member_is_followed())
        return REAL(GOMP_single_copy_start)();
    turn_take();
    if (!atomic_exchange(&member->team->is_copying, true))
        return REAL(GOMP_single_copy_start)();
    bool is_followed = arrive();
    void *data = REAL(GOMP_single_copy_start)();
    depart(is_followed);
    return data;
}

GOMP(void, GOMP_single_copy_end, (void *data)) {
    bool is_followed = arrive();
    REAL(GOMP_single_copy_end)(data);
    depart(is_followed);
}
