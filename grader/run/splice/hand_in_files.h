// The student's files by name, and what is said about them. All stages of a splice share this.
#ifndef SPLICE_HAND_IN_FILES_H
#define SPLICE_HAND_IN_FILES_H

#include "splice/excerpt.h"
#include "splice/splice.h"

// What a notebook's cell holds or writes.
typedef struct {
    Bytes text;
    Seams seams;
    const char *notebook;
    const char *label; // the notebook, the cell's number and its first line; safe to show
} Cell;

// A file of the snapshot, or one that a cell stands for.
typedef struct {
    const SnapshotEntry *entry;
    const Cell *cell;
} StudentFile;
typedef VEC(StudentFile) StudentFiles;

typedef struct {
    Arena *arena; // ends with the splice
    const Task *task;
    const Snapshot *snapshot;
    const char *within;   // the folder that was named for this hand-in, or ""
    Strings task_files;   // the paths of its scaffold and tests, once they are needed
    StudentFiles by_name; // the snapshot's files, sorted by their last step, ignoring case
    StudentFiles cells;
    SpliceStatus status;
    const char *message, *hint;
    bool lacks_source; // a submit file is a document, an archive or the like
} HandInFiles;

HandInFiles hand_in_files_start(Arena *arena, const Task *task, const Snapshot *snapshot);
// Those whose last step is that of `path`, ignoring case. A cell hides the file at its own path.
StudentFiles hand_in_files_named(const HandInFiles *hand_in, Arena *arena, const char *path);
// Appends the bytes as they were saved.
bool student_file_read(Buf *out, const HandInFiles *hand_in, StudentFile file, Error *error);
bool student_file_text(Bytes *out, Arena *arena, const HandInFiles *hand_in, StudentFile file,
                       Error *error);

// The first refusal stands, and so does the first hint.
void refuse(HandInFiles *hand_in, SpliceStatus status, const char *format, ...) PRINTF_LIKE(3, 4);
void refuse_as_ambiguous(HandInFiles *hand_in, const char *name, const StudentFiles *candidates);
void give_hint(HandInFiles *hand_in, const char *hint_or_null);
bool is_refused(const HandInFiles *hand_in);

// Why an entry that is not a plain file has no content, with the way out; safe to show.
const char *entry_problem(Arena *arena, const SnapshotEntry *entry);
// One a line, after a line end; only the first ten.
const char *list_files(Arena *arena, const StudentFiles *files);

#endif
