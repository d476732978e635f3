// A Sandbox as the module's own files see it.
#ifndef SANDBOX_BOX_H
#define SANDBOX_BOX_H

#include "sandbox/cgroup.h"
#include "sandbox/launch.h"

// Without a cgroup, forks fail this far above the limit, so that an excess can be seen.
enum { PROCESS_MARGIN = 16 };

struct Sandbox {
    Arena arena;
    SandboxPolicy policy; // the limits alone, with their defaults
    const char *root;
    pid_t pid;  // bubblewrap, or the bare init
    uid_t user; // as in Launch
    int channel, complaints;
    int views[VIEW_COUNT], areas[AREA_COUNT]; // -1 where there is none
    cpu_set_t cores;
    Cgroup cgroup;
    bool filtered, areas_are_sized;
    size_t given; // bytes of files that the supervisor wrote, which are not the program's memory
    double cpu_seconds;
    struct {
        bool happened;
        double moment;
        int status;
    } end; // of the present command's first process
};

// Sends a request and waits for its answer, which the caller disposes of.
bool box_ask(Message *answer, Sandbox *box, const Message *request, Error *error);
// Takes one message that is waiting.
bool box_listen(Message *out, Sandbox *box, Error *error);

typedef struct {
    size_t bytes, entries;
} AreaUse;

// The room that an area's files take.
AreaUse box_area_use(const Sandbox *box, Area area);
// The sum of their lengths, which takes longer to find.
size_t box_area_length(const Sandbox *box, Area area);

#endif
