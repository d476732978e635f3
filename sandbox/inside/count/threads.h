// The program's own threads, which pthread_create and std::thread start.
#ifndef INSIDE_COUNT_THREADS_H
#define INSIDE_COUNT_THREADS_H

// In the rank's first thread.
void threads_start(void);

#endif
