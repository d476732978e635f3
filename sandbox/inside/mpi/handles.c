// Follows what the program makes and has to free. A handle may stand here several times, since Open
// MPI counts the references to a communicator's group.
#include "mpi/checks.h"

enum { HANDLES_MAX = 64 };

static struct {
    const void *handle;
    HandleKind kind;
    uint16_t site;
} handles[HANDLES_MAX];
static int count;

void handle_made(HandleKind kind, const void *handle) {
    if (handle == MPI_COMM_NULL || handle == MPI_GROUP_NULL || handle == MPI_GROUP_EMPTY)
        return;
    checks_lock();
    if (count < HANDLES_MAX) {
        handles[count].handle = handle;
        handles[count].kind = kind;
        handles[count++].site = this_thread.call->site;
    }
    checks_unlock();
}

void handle_freed(const void *handle) {
    checks_lock();
    int newest = count - 1;
    while (newest >= 0 && handles[newest].handle != handle)
        newest--;
    for (int i = newest; i >= 0 && i + 1 < count; i++)
        handles[i] = handles[i + 1];
    count -= newest >= 0;
    checks_unlock();
}

void handles_report_leaks(void) {
    static const char *const WORDS[][2] = {[HANDLE_Comm] = {"communicator", "MPI_Comm_free"},
                                           [HANDLE_Group] = {"group", "MPI_Group_free"},
                                           [HANDLE_Op] = {"operation", "MPI_Op_free"},
                                           [HANDLE_Datatype] = {"datatype", "MPI_Type_free"}};
    for (int i = 0; i < count; i++)
        finding_report((Finding[]){finding_at(
            handles[i].site, handles[i].kind == HANDLE_Datatype ? SEVERITY_UNTIDY : SEVERITY_REMARK,
            "this %s is never freed; call %s when it is no longer needed",
            WORDS[handles[i].kind][0], WORDS[handles[i].kind][1])});
}
