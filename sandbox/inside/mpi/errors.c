// Stands in for MPI_ERRORS_ARE_FATAL and MPI_Abort. They note the failure and end only this rank.
// The grader ends the others, since mpirun can hang when it aborts ranks that are in MPI_Finalize.
#include "mpi/state.h"

#include "common/refusals.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static MPI_Errhandler comm_handler, window_handler;

bool failure_note(FailureKind kind, const Function *function, int code, const char *text) {
    RecordFailure *failure = &record->header.failure;
    if (failure->kind != FAILURE_NONE)
        return false;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    failure->nanoseconds = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    failure->function = function ? function->id : 0;
    failure->code = code;
    frames_collect(&failure->frames);
    snprintf(failure->text, sizeof failure->text, "%s", text);
    __atomic_store_n(&failure->kind, kind, __ATOMIC_RELEASE);
    return true;
}

static _Noreturn void fail_and_abort(int code) {
    refusals_look_back(errno);
    char text[MPI_MAX_ERROR_STRING] = "";
    int size = 0;
    PMPI_Error_string(code, text, &size);
    record_lock();
    failure_note(FAILURE_ERROR, this_thread.function, code, text);
    record_unlock();
    _exit(code);
}

static void on_comm_error(MPI_Comm *comm, int *code, ...) {
    (void)comm;
    fail_and_abort(*code);
}

static void on_window_error(MPI_Win *window, int *code, ...) {
    (void)window;
    fail_and_abort(*code);
}

// Every other communicator inherits its handler from these two.
void errors_start(void) {
    PMPI_Comm_create_errhandler(on_comm_error, &comm_handler);
    PMPI_Win_create_errhandler(on_window_error, &window_handler);
    PMPI_Comm_set_errhandler(MPI_COMM_WORLD, comm_handler);
    PMPI_Comm_set_errhandler(MPI_COMM_SELF, comm_handler);
}

void errors_watch_window(MPI_Win window) {
    PMPI_Win_set_errhandler(window, window_handler);
}

DECLARE_MODEL(Abort);
int model_Abort(MPI_Comm comm, int errorcode) {
    (void)comm;
    refusals_look_back(errno);
    record_lock();
    failure_note(FAILURE_ABORT, NULL, errorcode, "");
    record_unlock();
    _exit(errorcode);
}

// The library's own ways to abort end here, such as a fatal error on a file.
int PMIx_Abort(int status, const char *message, void *processes, size_t count);
int PMIx_Abort(int status, const char *message, void *processes, size_t count) {
    (void)message, (void)processes, (void)count;
    _exit(status);
}

// No further rank can start in the box, and mpirun may end the job before the call has failed.
DECLARE_MODEL(Comm_spawn);
int model_Comm_spawn(const char *command, char **words, int count, MPI_Info info, int root,
                     MPI_Comm comm, MPI_Comm *made, int *codes) {
    (void)command, (void)words, (void)count, (void)info, (void)root, (void)comm, (void)made,
        (void)codes;
    fail_and_abort(MPI_ERR_SPAWN);
}

DECLARE_MODEL(Comm_spawn_multiple);
int model_Comm_spawn_multiple(int kinds, char **commands, char ***words, const int *counts,
                              const MPI_Info *infos, int root, MPI_Comm comm, MPI_Comm *made,
                              int *codes) {
    (void)kinds, (void)commands, (void)words, (void)counts, (void)infos, (void)root, (void)comm,
        (void)made, (void)codes;
    fail_and_abort(MPI_ERR_SPAWN);
}

DECLARE_MODEL(Comm_set_errhandler);
int model_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler) {
    bool fatal = errhandler == MPI_ERRORS_ARE_FATAL;
    return PMPI_Comm_set_errhandler(comm, fatal ? comm_handler : errhandler);
}

// The program gets a counted reference to the handler that it expects.
DECLARE_MODEL(Comm_get_errhandler);
int model_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *errhandler) {
    int result = PMPI_Comm_get_errhandler(comm, errhandler);
    if (result != MPI_SUCCESS || *errhandler != comm_handler)
        return result;
    PMPI_Errhandler_free(errhandler);
    PMPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    result = PMPI_Comm_get_errhandler(comm, errhandler);
    PMPI_Comm_set_errhandler(comm, comm_handler);
    return result;
}

DECLARE_MODEL(Win_get_errhandler);
int model_Win_get_errhandler(MPI_Win win, MPI_Errhandler *errhandler) {
    int result = PMPI_Win_get_errhandler(win, errhandler);
    if (result != MPI_SUCCESS || *errhandler != window_handler)
        return result;
    PMPI_Errhandler_free(errhandler);
    PMPI_Win_set_errhandler(win, MPI_ERRORS_ARE_FATAL);
    return PMPI_Win_get_errhandler(win, errhandler);
}
