// libgit2 shows a response's headers only in its trace, so Retry-After is read from there.
#ifndef SOURCE_RETRY_AFTER_H
#define SOURCE_RETRY_AFTER_H

// For a process that has started libgit2.
void retry_after_listen(void);
// What the answer to the last HTTP request asked for; 0 if nothing.
double retry_after_seconds(void);

#endif
