// Finds the answer in a snapshot and lays out the tree that the compiler sees.
#ifndef SPLICE_SPLICE_H
#define SPLICE_SPLICE_H

#include "course/task.h"
#include "snapshot/snapshot.h"
#include "splice/line_map.h"

typedef struct {
    const char *path;      // relative to the tree's root
    Bytes content;         // used when host_path is NULL
    const char *host_path; // for a file that goes in unchanged
    bool executable;
} TreeFile;

typedef enum {
    SPLICE_READY,
    SPLICE_MISSING,
    SPLICE_AMBIGUOUS, // several candidates, which the message lists
    SPLICE_COMPILE_ERROR,
    SPLICE_RULE_VIOLATION,
} SpliceStatus;

// A place in the student's own text that uses a function.
typedef struct {
    const char *name; // as in `names`
    const char *file;
    int line;
} NameUse;
typedef VEC(NameUse) NameUses;

typedef struct {
    SpliceStatus status;
    const char *message; // unless it is ready; safe to show
    const char *hint;    // an unclosed brace or the like, to show first if the build fails; or NULL
    // Why something else in the hand-in could be the work, if no answer or only the starter was
    // found; else NULL. Safe to show.
    const char *doubt;
    bool outside_folder; // the doubt is that there is an answer, but not `within` the folder given
    // The same for what was passed over as another task's. It is a doubt only about a hand-in that
    // was made for this task alone, as an upload is.
    const char *foreign;
    bool is_guess;      // a file of another name was taken for the answer
    bool is_starter;    // all that was found is the untouched starter, or empty
    const char *remark; // says that a file of another name, or the starter, was graded; or NULL
    Strings paths;      // in the snapshot, of the files that make up `attempt`
    const char *folder; // of the answer in the tree, where the build runs; "" for the root
    VEC(TreeFile) files;
    Strings units; // relative to `folder`: every file that may be a translation unit
    // The names by which compilers and debug information know the student's own text, and the
    // task's (heads, feet and supplied files), relative to `folder`.
    Strings student_names, scaffold_names;
    Strings foot_names; // among the task's
    Digest attempt;     // of the student's files that matter: the same after a change to a README
    Digest tree;        // of all that the compiler sees
    NameUses written;   // where the student's text spells out a call that some run forbids
    NameUses named;     // where the student's Python or Java uses what some run requires or forbids
    LineMap lines;      // of the files that were joined without #line
} Spliced;

// `within` is NULL, or the folder or file in the snapshot that staff picked. False is our fault.
bool splice_hand_in(Spliced *out, Arena *arena, const Task *task, const Snapshot *snapshot,
                    const char *within, Error *error);
// The tree with empty answers, to tell a broken scaffold from a broken answer.
bool splice_nothing(Spliced *out, Arena *arena, const Task *task, Error *error);

// Some rules are checked by directives that the splice plants. True, with a message, if the
// compiler's log says that one was broken.
bool splice_rule_in_log(Buf *message, Bytes log);

// Copies a unit that was preprocessed in the folder `called_in`, with the files of a tree that lies
// at `root` under the names that the function below expects. Both paths are absolute.
void splice_rename_marks(Buf *out, Bytes preprocessed, const char *called_in, const char *root,
                         const Spliced *tree);
// Finds uses of the functions `names` in a unit that went through the preprocessor (cc -E), also of
// those that a system header turned into macros (isalpha, toupper).
// A unit that is too large to be checked is an input error.
bool splice_find_uses(NameUses *out, Arena *arena, Bytes preprocessed, const Strings *names,
                      const Spliced *spliced, Error *error);

#endif
