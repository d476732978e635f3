// Preloaded into a launcher that talks to its ranks over TCP. Of two short messages in a row, the
// second would wait 40 ms for the first to be acknowledged. mpi/haste.c does the ranks' side.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void stay_out_of_the_ranks(void) {
    unsetenv("LD_PRELOAD");
}

// The connections that a socket accepts inherit the option.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int listen(int socket, int backlog) {
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return (int)syscall(SYS_listen, socket, backlog);
}
