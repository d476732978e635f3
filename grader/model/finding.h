// What a probe, a sanitizer or the emulator found in a running program.
#ifndef MODEL_FINDING_H
#define MODEL_FINDING_H

typedef enum {
    FINDING_NONE,
    FINDING_WARNING, // it costs nothing, unless the test allows no warnings
    FINDING_ERROR,
    FINDING_DEADLOCK,
} FindingKind;

typedef struct {
    FindingKind kind;
    const char *where, *text;             // "answer.c:14", or NULL if that is not known
    const char *other_where, *other_text; // the second party to a race; `other_where` may be NULL
} Finding;

#endif
