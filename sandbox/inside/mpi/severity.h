// How much a finding weighs, whether one rank makes it or the grader.
#ifndef INSIDE_MPI_SEVERITY_H
#define INSIDE_MPI_SEVERITY_H

typedef enum {
    SEVERITY_HINT,     // shown only if the run goes wrong
    SEVERITY_REMARK,   // shown among the warnings, but never counted as one
    SEVERITY_UNTIDY,   // a warning
    SEVERITY_SUSPECT,  // a warning, which may explain a wrong answer
    SEVERITY_UNPROVEN, // a remark, until a literal build has shown whether it is in the source
    SEVERITY_ERROR,
} Severity;

static inline const char *severity_event(Severity severity) {
    static const char *const EVENTS[] = {"hint",    "remark",   "untidy",
                                         "suspect", "unproven", "misuse"};
    return EVENTS[severity];
}

#endif
