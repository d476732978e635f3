// A task and a hand-in put together file by file, and the real compiler to try the result on.
#ifndef TESTS_SPLICE_FIXTURE_H
#define TESTS_SPLICE_FIXTURE_H

#include "splice/splice.h"

#include "check.h"

typedef struct {
    Scratch *scratch;
    Arena *arena;
    Task task;
    Snapshot snapshot;
    const char *within;
    Spliced spliced;
} Fixture;

// The task is named "max-pooling"; its language follows from the name of the submit file.
Fixture *fixture_new(void **state, const char *submit, const char *head, const char *foot);
void add_submit(Fixture *fixture, const char *name, const char *head, const char *foot);
void supply(Fixture *fixture, const char *name, const char *text);
void set_starter(Fixture *fixture, const char *text);

// Each replaces what is at `path`.
SnapshotEntry *put_bytes(Fixture *fixture, const char *path, Bytes content);
SnapshotEntry *put(Fixture *fixture, const char *path, const char *text);
void put_special(Fixture *fixture, const char *path, EntryKind kind);

const Spliced *spliced(Fixture *fixture);
// The message, which is NULL for a tree that is ready.
const char *check_status(Fixture *fixture, SpliceStatus status, const char *file, int line);
#define assert_ready(fixture) check_status((fixture), SPLICE_READY, __FILE__, __LINE__)
#define assert_refused(fixture, status, part)                                                      \
    assert_contains(check_status((fixture), (status), __FILE__, __LINE__), (part))

// These look at the last splice.
const char *tree_text(Fixture *fixture, const char *path);
// Sorted, with spaces between.
const char *tree_paths(Fixture *fixture);
const char *sorted(Fixture *fixture, const Strings *list);

// Splices, and runs a shell command in the tree's folder. Gives all that it prints.
const char *in_tree(Fixture *fixture, const char *command);
// The compiler's messages, then the program's output.
const char *build_and_run(Fixture *fixture);

#endif
