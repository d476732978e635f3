// Ends a process's pool_wait early, by the signal that a child's end would send.
#ifndef APP_SERVE_WAKE_H
#define APP_SERVE_WAKE_H

// For a child of the server.
void wake_supervisor(void);

// While the descriptor is open, a write to the file from this machine wakes this process. It is -1
// if the system refuses, so the caller must still look now and then.
int wake_on_writes(const char *path);
// Call it before each look at the file, or later writes wake nobody.
void wake_again(int descriptor);

#endif
