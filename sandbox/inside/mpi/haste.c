// Short cuts through the start and the end of Open MPI, where most of a short run's time goes.
// They hold only while the library's own MPI_Init or MPI_Finalize runs, so the program sees none.
#include "mpi/state.h"

#include <dlfcn.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define TOPOLOGY_SOURCES "HWLOC_COMPONENTS"

enum { LONGEST_NAP = 1000, MILLION = 1000000 };

static __thread bool starting, ending;
static char *former_sources;

static bool is_wanted(void) {
    const char *choice = getenv("PARGRADE_SHORTCUTS");
    return choice && !strcmp(choice, "1");
}

// A rank that is bound to no core has no use for a survey of all cores and caches.
void haste_before_start(void) {
    starting = is_wanted();
    if (!starting)
        return;
    const char *sources = getenv(TOPOLOGY_SOURCES);
    former_sources = sources ? strdup(sources) : NULL;
    setenv(TOPOLOGY_SOURCES, "-linux,-x86", true);
}

void haste_after_start(void) {
    if (starting && former_sources)
        setenv(TOPOLOGY_SOURCES, former_sources, true);
    else if (starting)
        unsetenv(TOPOLOGY_SOURCES);
    free(former_sources);
    former_sources = NULL;
    starting = false;
}

void haste_set_ending(bool now) {
    ending = now && is_wanted();
}

// Ranks that wait for the others to start wake ten thousand times a second, on the cores that the
// others need.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int usleep(useconds_t length) {
    if (starting && length < LONGEST_NAP)
        length = LONGEST_NAP;
    return nanosleep(&(struct timespec){length / MILLION, length % MILLION * 1000L}, NULL);
}

// A rank talks to its launcher over TCP. In MPI_Finalize it sends two messages in a row, and the
// second would wait 40 ms for the first to be acknowledged. inside/nodelay does the launcher's
// side.
int connect(int fd, __CONST_SOCKADDR_ARG addr, socklen_t len) {
    if (starting && OMPI_MAJOR_VERSION == 4)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    __typeof__(connect) *real = dlsym(RTLD_NEXT, "connect");
    return real(fd, addr, len);
}

// Unloading each of the components costs more than leaving them all to the exit.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int dlclose(void *library) {
    if (ending)
        return 0;
    __typeof__(dlclose) *real = dlsym(RTLD_NEXT, "dlclose");
    return real(library);
}
