// Tasks. Each has a clock of its own, which starts when it is made or when what it depends on ends.
#include "count/gomp.h"
#include "count/team.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { TASK_HAS_DEPENDENCES = 8, TASK_IS_DEFERRED = 1 << 10, LOOP_HAS_NO_GROUP = 1 << 11 };
enum { LOOP_HAS_REDUCTIONS = 1 << 12, TASK_IS_DETACHED = 1 << 13 };

// Tasks that are waited for together: one task's children, or those of a taskgroup.
typedef struct Family {
    _Atomic unsigned users;
    _Atomic uint64_t end, work;
    uint64_t start;
    struct Family *outer; // of a group
    void *variables;      // a tree of Variable
} Family;

// What sibling tasks depend on.
typedef struct {
    const void *address;
    _Atomic uint64_t written, read;
} Variable;

typedef struct {
    Variable *variable;
    bool writes;
} Dependence;

// This stands before the task's own data. libgomp uses the first words of that for a taskloop.
typedef struct {
    uintptr_t words[3];
    Outlined *function;
    CopyData *copy;
    void *data;
    size_t size, offset;
    bool is_loop;
    void **depend;

    uint32_t place;
    uint64_t start;
    Family *siblings, *group;
    size_t dependence_count;
    Dependence *dependences;
} Task;

__thread Kin kin;

static Family *new_family(void) {
    Family *family = system_memory(sizeof *family);
    family->users = 1;
    family->start = self_now().time;
    return family;
}

static void release(Family *family) {
    if (family && --family->users == 0) {
        tdestroy(family->variables, free);
        free(family);
    }
}

void kin_forget_children(void) {
    release(kin.children);
    kin.children = NULL;
}

static int compare_variables(const void *a, const void *b) {
    const char *first = ((const Variable *)a)->address, *second = ((const Variable *)b)->address;
    return (first > second) - (first < second);
}

// Only the parent looks here.
static Variable *variable_at(Family *family, const void *address) {
    Variable *made = system_memory(sizeof *made);
    made->address = address;
    Variable **found = tsearch(made, &family->variables, compare_variables);
    if (!found)
        abort();
    if (*found != made)
        free(made);
    return *found;
}

// The list has counts, and then addresses, of which the written ones come first. It begins with 0
// if it has more kinds than `in` and `out`.
static void note_dependences(Task *task, void **list) {
    const uintptr_t *counts = (const uintptr_t *)list;
    size_t written = counts[0] ? counts[1] : counts[2];
    task->dependence_count = counts[0] ? counts[0] : counts[2] + counts[3] + counts[4];
    task->dependences = system_memory(task->dependence_count * sizeof *task->dependences);
    void **addresses = list + (counts[0] ? 2 : 5);
    for (size_t i = 0; i < task->dependence_count; i++)
        task->dependences[i] = (Dependence){variable_at(task->siblings, addresses[i]), i < written};
}

// libgomp calls this for each task that it makes.
static void make_task(void *to, void *from) {
    Task *task = to;
    *task = *(const Task *)from;
    if (task->copy)
        task->copy((char *)to + task->offset, task->data);
    else if (task->size)
        memcpy((char *)to + task->offset, task->data, task->size);
    member_note_piece();
    kin.children = kin.children ? kin.children : new_family();
    kin.children->users++;
    task->siblings = kin.children;
    task->group = kin.group;
    task->start = self_now().time;
    if (task->depend)
        note_dependences(task, task->depend);
}

static uint64_t start_of(const Task *task) {
    uint64_t start = task->start;
    for (size_t i = 0; i < task->dependence_count; i++) {
        const Dependence *dependence = &task->dependences[i];
        start = larger(start, dependence->variable->written);
        start = larger(start, dependence->writes ? dependence->variable->read : 0);
    }
    return start;
}

static void end_task(const Task *task, const Piece *piece) {
    for (size_t i = 0; i < task->dependence_count; i++) {
        Variable *variable = task->dependences[i].variable;
        raise_to(task->dependences[i].writes ? &variable->written : &variable->read, piece->clock);
    }
    free(task->dependences);
    raise_to(&task->siblings->end, piece->clock);
    task->siblings->work += piece->work + kin.awaited_work;
    release(task->siblings);
    if (task->group) {
        raise_to(&task->group->end, piece->clock);
        task->group->work += piece->work;
    }
    member->pool_end = larger(member->pool_end, piece->clock);
}

static void run_task(void *context) {
    Task *task = context;
    char *data = (char *)context + task->offset;
    if (task->is_loop)
        memcpy(data, task->words, smaller(task->size, 2 * sizeof *task->words));
    if (!member) {
        task->function(data);
        return;
    }
    self_log_work();
    Self outer = self;
    Kin outer_kin = kin;
    Piece piece = {.pool = &member->pool, .clock = start_of(task)};
    self.piece = &piece;
    self.library_depth = 0;
    kin = (Kin){.group = task->group};
    self_act_for(OWN_FRAME, task->place);
    task->function(data);
    self_log_work();
    kin_forget_children();
    end_task(task, &piece);
    kin = outer_kin;
    outer.budget = outer.granted = self.budget;
    self = outer;
}

// While libgomp may run tasks in this thread, the others do not wait for it.
static void enter_library(void) {
    if (!self.piece) {
        turn_pass();
        seat_set_loose(self.seat, true);
    }
    self.library_depth++;
}

static void leave_library(void) {
    self.library_depth--;
    if (!self.piece)
        seat_set_loose(self.seat, false);
}

// Neither the longest of the tasks nor their share for each thread can end sooner. A thread that is
// in no task spends that time on them, which the pool has then less to give.
static void await_family(Family *family) {
    if (!family || !member_is_followed())
        return;
    uint64_t work = atomic_exchange(&family->work, 0), now = self_now().time;
    uint64_t end = larger(family->end, family->start + work / member->team->size);
    family->start = larger(end, now);
    kin.awaited_work += family == kin.children ? work : 0;
    if (self.piece)
        self_resume((CountStamp){.time = end});
    else if (end > now) {
        uint32_t place = votes_winner(&member->pool.votes);
        log_work(log_of(self.seat), end - now, place ? place : self.place);
        member->pool.work -= end - now;
    }
}

static Task describe_task(Outlined *function, void *data, CopyData *copy, long size, long alignment,
                          const Frame *frame) {
    return (Task){.function = function,
                  .copy = copy,
                  .data = data,
                  .size = (size_t)size,
                  .offset = (sizeof(Task) + (size_t)alignment - 1) & ~((size_t)alignment - 1),
                  .place = self_place_of_call(frame)};
}

static long aligned_for_task(long alignment) {
    return (long)larger((uint64_t)alignment, _Alignof(Task));
}

GOMP(void, GOMP_task,
     (Outlined * function, void *data, CopyData *copy, long size, long alignment, bool is_deferred,
      unsigned flags, void **depend, int priority, void *detach)) {
    if (flags & TASK_IS_DETACHED)
        board_give_up("the program has a detached OpenMP task");
    // One that runs at once is part of its parent, but for the children that it waits for.
    if (!member_is_followed() || !is_deferred || REAL(omp_in_final)()) {
        Family *siblings = kin.children;
        kin.children = NULL;
        REAL(GOMP_task)
        (function, data, copy, size, alignment, is_deferred, flags, depend, priority, detach);
        kin_forget_children();
        kin.children = siblings;
        return;
    }
    Task task = describe_task(function, data, copy, size, alignment, OWN_FRAME);
    task.depend = flags & TASK_HAS_DEPENDENCES ? depend : NULL;
    enter_library();
    REAL(GOMP_task)
    (run_task, &task, make_task, (long)task.offset + size, aligned_for_task(alignment), true, flags,
     depend, priority, detach);
    leave_library();
}

#define WAITS_FOR_TASKS(call)                                                                      \
    do {                                                                                           \
        bool is_followed = member_is_followed();                                                   \
        if (is_followed)                                                                           \
            enter_library();                                                                       \
        call;                                                                                      \
        if (is_followed)                                                                           \
            leave_library();                                                                       \
    } while (0)

GOMP(void, GOMP_taskwait, (void)) {
    WAITS_FOR_TASKS(REAL(GOMP_taskwait)());
    await_family(kin.children);
}

GOMP(void, GOMP_taskwait_depend, (void **depend)) {
    WAITS_FOR_TASKS(REAL(GOMP_taskwait_depend)(depend));
}

static void begin_group(void) {
    Family *group = new_family();
    group->outer = kin.group;
    kin.group = group;
}

static void end_group(void) {
    Family *group = kin.group;
    kin.group = group->outer;
    if (kin.group)
        kin.group->work += group->work;
    await_family(group);
    release(group);
}

GOMP(void, GOMP_taskgroup_start, (void)) {
    begin_group();
    REAL(GOMP_taskgroup_start)();
}

GOMP(void, GOMP_taskgroup_end, (void)) {
    WAITS_FOR_TASKS(REAL(GOMP_taskgroup_end)());
    end_group();
}

// libgomp starts and ends the loop's group through its own inner names.
static void begin_task_loop(Task *task, unsigned flags) {
    task->is_loop = true;
    if (flags & LOOP_HAS_REDUCTIONS)
        memcpy(task->words, task->data, sizeof task->words);
    if (!(flags & LOOP_HAS_NO_GROUP))
        begin_group();
}

#define TASK_LOOP(name, Index)                                                                     \
    GOMP(void, name,                                                                               \
         (Outlined * function, void *data, CopyData *copy, long size, long alignment,              \
          unsigned flags, unsigned long count, int priority, Index start, Index end,               \
          Index step)) {                                                                           \
        if (!member_is_followed() || !(flags & TASK_IS_DEFERRED)) {                                \
            REAL(name)                                                                             \
            (function, data, copy, size, alignment, flags, count, priority, start, end, step);     \
            return;                                                                                \
        }                                                                                          \
        Task task = describe_task(function, data, copy, size, alignment, OWN_FRAME);               \
        begin_task_loop(&task, flags);                                                             \
        WAITS_FOR_TASKS(REAL(name)(run_task, &task, make_task, (long)task.offset + size,           \
                                   aligned_for_task(alignment), flags, count, priority, start,     \
                                   end, step));                                                    \
        if (!(flags & LOOP_HAS_NO_GROUP))                                                          \
            end_group();                                                                           \
    }

TASK_LOOP(GOMP_taskloop, long)
TASK_LOOP(GOMP_taskloop_ull, unsigned long long)
