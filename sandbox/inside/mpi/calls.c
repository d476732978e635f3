// The way into and out of every call, and the start and end of MPI itself.
#include "mpi/windows.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

__thread ThreadState this_thread;

static int thread_level;

static void find_real(Function *function) {
    function->real = dlsym(RTLD_NEXT, function->name);
    if (!function->real) {
        fprintf(stderr, "the MPI library lacks %s\n", function->name + 1);
        abort();
    }
}

static bool touches_messages(const Function *function) {
    return (function->model && !(function->flags & FUNCTION_LOCAL)) ||
           function->flags & (FUNCTION_MESSAGES | FUNCTION_COLLECTIVE);
}

static RecordCall *claim_call(const Function *function) {
    static __thread RecordCall unseen __attribute__((tls_model("initial-exec")));
    RecordCall *calls = record->header.calls;
    for (int i = 0; i < RECORD_THREADS; i++) {
        if (!calls[i].used)
            return &calls[i];
        if (touches_messages(function))
            record->header.gaps |= GAP_THREADS | GAP_ORDER;
    }
    return &unseen;
}

// Open MPI ends a rank for these without calling an error handler. So the failure is noted
// beforehand, and taken back if the call returns.
static FailureKind failure_by_phase(const Function *function) {
    Phase phase = record->header.phase;
    if (function->flags & FUNCTION_ABORTS)
        return FAILURE_NONE;
    if (function->flags & FUNCTION_STARTS)
        return phase == PHASE_NEW ? FAILURE_NONE : FAILURE_SECOND_INIT;
    if (phase == PHASE_RUNNING)
        return FAILURE_NONE;
    return phase == PHASE_FINALIZED ? FAILURE_AFTER_FINALIZE : FAILURE_BEFORE_INIT;
}

static void note_other_thread(void) {
    if (thread_level == MPI_THREAD_MULTIPLE)
        record->header.gaps |= GAP_ORDER;
    else if (thread_level < MPI_THREAD_SERIALIZED)
        REPORT(SEVERITY_SUSPECT,
               "%s is called by another thread than the one that started MPI; ask MPI_Init_thread "
               "for MPI_THREAD_MULTIPLE, or leave the call to that thread",
               site_function(this_thread.call->site));
}

static void check_entry(const Function *function) {
    rank_clock.calls++;
    if (function->flags & FUNCTION_HEARS && !function->model)
        clock_note_news();
    if (this_thread.is_main)
        pending_check_lifetimes();
    else if (touches_messages(function))
        note_other_thread();
    notes_check_numbers();
}

static unsigned enter_outer(const Function *function, uint16_t site, const void *base) {
    RecordCall *call = claim_call(function);
    call->function = function->id;
    call->site = site;
    call->waiting = WAITS_FOR_NOTHING;
    call->operation_count = 0;
    __atomic_store_n(&call->used, true, __ATOMIC_RELEASE);
    this_thread.function = function;
    this_thread.base = base;
    this_thread.call = call;
    if (function->flags & FUNCTION_MESSAGES && !function->model)
        record->header.gaps |= GAP_MESSAGES | GAP_SIZES;
    FailureKind failure = failure_by_phase(function);
    this_thread.failing = failure && failure_note(failure, function, 0, "");
    if (record->header.phase == PHASE_RUNNING)
        check_entry(function);
    return failure ? PASSAGE_OUTER : PASSAGE_OUTER | PASSAGE_MODELLED;
}

// The program's own call from a callback: a user operation, an error handler, an attribute.
static unsigned enter_from_callback(const Function *function) {
    if (function->flags & (FUNCTION_ABORTS | FUNCTION_LOCAL))
        return PASSAGE_MODELLED;
    if (touches_messages(function))
        record->header.gaps |= GAP_MESSAGES | GAP_SIZES;
    return PASSAGE_INNER;
}

// An exception or a long jump out of an error handler skips call_leave.
static void drop_abandoned_call(void) {
    record_note_gap(GAP_MESSAGES);
    call_leave(PASSAGE_OUTER);
}

static unsigned enter(const Function *function, const void *caller, const void *base) {
    if (this_thread.locking) // a signal handler has cut in
        return PASSAGE_INNER;
    if (this_thread.function && (uintptr_t)base >= (uintptr_t)this_thread.base)
        drop_abandoned_call();
    if (this_thread.function && !frames_in_executable(caller))
        return PASSAGE_INNER;
    record_lock();
    uint16_t site = site_count_call(function, caller, base);
    unsigned passage = PASSAGE_INNER;
    if (this_thread.function)
        passage = enter_from_callback(function);
    else if (!(function->flags & FUNCTION_ANY_TIME))
        passage = enter_outer(function, site, base);
    record_unlock();
    return passage;
}

Call call_enter(Function *function, const void *caller, const void *base) {
    if (!function->real)
        find_real(function);
    if (scouting && !(function->flags & FUNCTION_ANY_TIME))
        scout_stop();
    unsigned passage = scouting ? PASSAGE_INNER : enter(function, caller, base);
    bool modelled = passage & PASSAGE_MODELLED && function->model;
    return (Call){modelled ? function->model : function->real, passage};
}

void call_leave(unsigned passage) {
    if (!(passage & PASSAGE_OUTER))
        return;
    record_lock();
    RecordCall *call = this_thread.call;
    uint16_t site = call->site;
    // Another thread may ask for its rank in the midst of a call that communicates.
    bool is_bystander = !this_thread.is_main && !touches_messages(this_thread.function);
    polls_leave_call();
    if (!is_bystander)
        pending_leave_call();
    notes_forget();
    record->header.last = *call;
    call->used = false;
    if (this_thread.failing)
        record->header.failure.kind = FAILURE_NONE;
    this_thread.function = NULL;
    record_unlock();
    if (!is_bystander)
        scout_ahead(site);
}

void call_wait_for(const Operation *operation) {
    RecordCall *call = this_thread.call;
    if (call->operation_count < 2)
        call->operations[call->operation_count++] = *operation;
    call->waiting = WAITS_FOR_OPERATIONS;
}

int call_checked(int result) {
    if (result != MPI_SUCCESS)
        record_note_gap(GAP_MESSAGES);
    return result;
}

static int count_turn(void) {
    uint64_t *turns = &record->header.turns;
    __atomic_store_n(turns, *turns + 1, __ATOMIC_RELAXED);
    return 0;
}

// A waiting rank of Open MPI calls its progress functions in a loop. As one of them we can prove
// that the rank has looked for messages, which neither wall time nor CPU time does.
static void count_turns(void) {
    int (*add_progress_function)(int (*)(void)) = dlsym(RTLD_DEFAULT, "opal_progress_register");
    if (add_progress_function)
        add_progress_function(count_turn);
}

static void set_phase(Phase phase) {
    record_lock();
    record->header.phase = phase;
    record_unlock();
}

static void begin_starting(void) {
    set_phase(PHASE_STARTING);
    haste_before_start();
}

static int finish_starting(int result) {
    haste_after_start();
    if (result != MPI_SUCCESS)
        return result;
    PMPI_Query_thread(&thread_level);
    if (thread_level == MPI_THREAD_MULTIPLE)
        record_note_gap(GAP_THREADS);
    this_thread.is_main = true;
    communicators_start();
    errors_start();
    count_turns();
    set_phase(PHASE_RUNNING);
    return result;
}

DECLARE_MODEL(Init);
int model_Init(int *argc, char ***argv) {
    begin_starting();
    return finish_starting(PMPI_Init(argc, argv));
}

DECLARE_MODEL(Init_thread);
int model_Init_thread(int *argc, char ***argv, int required, int *provided) {
    begin_starting();
    return finish_starting(PMPI_Init_thread(argc, argv, required, provided));
}

DECLARE_MODEL(Finalize);
int model_Finalize(void) {
    windows_report_leaks();
    record_lock();
    this_thread.call->waiting = WAITS_FOR_FINALIZE;
    record_unlock();
    haste_set_ending(true);
    int result = PMPI_Finalize();
    haste_set_ending(false);
    handles_report_leaks();
    requests_report_leaks();
    set_phase(PHASE_FINALIZED);
    return result;
}
