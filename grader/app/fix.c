// A hand-in that staff have mended.
#include "app/class/deciding.h"

#include "assess/assessment.h"
#include "author/line_diff.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "snapshot/copy_out.h"
#include "source/fetch.h"

typedef struct {
    Deciding deciding;
    Arena *arena;
    Snapshot graded;    // with an earlier fix, if there is one; without entries if there is none
    const char *own;    // the id of the student's snapshot, or NULL
    const char *within; // or NULL

} Fix;

static bool open_hand_in(Fix *out, Action *action, const DecisionOptions *options, Error *error) {
    const Member *member;
    Grade grade;
    Digest id;
    *out = (Fix){.arena = action->arena};
    if (!deciding_open(&out->deciding, action, options, error) ||
        !deciding_student(&member, &grade, &out->deciding, error))
        return false;
    out->own = grade.receipt.snapshot;
    out->within = out->own ? member_within(member, &grade.receipt) : NULL;
    return !digest_parse(&id, receipt_graded_snapshot(&grade.receipt)) ||
           snapshot_open(&out->graded, action->arena, action->store.objects, &id, error);
}

bool app_copy_hand_in(Caller *caller, const DecisionOptions *options, const char *folder,
                      Error *error) {
    ACTION(action, caller);
    Fix fix;
    Strings names = {0};
    if (!open_hand_in(&fix, &action, options, error))
        return false;
    if (!fix.graded.entries.count)
        return fail_input(error, "nothing has been collected from this student");
    if (fs_exists(folder) && (!fs_list(&names, action.arena, folder, error) || names.count))
        return fail_input(error, "%s is in the way; name a new or empty folder", folder);
    return snapshot_copy_out(&fix.graded, folder, error);
}

static bool find_namesake(const char **out, const Fix *fix, const char *name, Error *error) {
    size_t count = 0;
    bool in_a_folder = fix->within && !snapshot_find(&fix->graded, fix->within);
    *out = path_join(fix->arena, in_a_folder ? fix->within : "", name);
    VEC_EACH (entry, &fix->graded.entries) {
        if (string_equal(path_name(entry->path), name) &&
            (!fix->within || path_is_under(entry->path, fix->within))) {
            *out = entry->path;
            count++;
        }
    }
    return count < 2 || fail_input(error,
                                   "the hand-in has %zu files named %s; mend a whole copy, which "
                                   "--copy-to FOLDER makes",
                                   count, name);
}

// One file replaces its namesake, so that the headers beside that stay.
static bool lay_over(const char **path, const Fix *fix, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    const char *folder = path_join(fix->arena, fix->deciding.action->scratch.path, "mended"),
               *target;
    if (fs_is_folder(*path) || fix->graded.single_file || !fix->graded.entries.count)
        return true;
    if (!fs_read(&content, *path, SOURCE_LIMITS.file_size, error) ||
        !find_namesake(&target, fix, path_name(*path), error) ||
        !snapshot_copy_out(&fix->graded, folder, error))
        return false;
    *path = folder;
    return fs_write(path_join(fix->arena, folder, target), buf_bytes(&content), 0666, error);
}

static bool store_mended(Snapshot *out, Fix *fix, const char *path, Error *error) {
    Action *action = fix->deciding.action;
    const Store *store = &action->store;
    Spliced tree;
    if (!fs_exists(path))
        return fail_input(error, "there is no file or folder \"%s\"", text_shown(fix->arena, path));
    if (!action_open_scratch(action, error) || !lay_over(&path, fix, error))
        return false;
    Fetch fetch =
        source_fetch(fix->arena, &(FetchRequest){.location = path_resolve(fix->arena, path),
                                                 .objects = store->objects,
                                                 .scratch = action->scratch.path,
                                                 .prefer_work_tree = true});
    if (fetch.outcome != FETCH_OK)
        return fail_input(error, "%s", fetch.message);
    if (!snapshot_open(out, fix->arena, store->objects, &fetch.snapshot, error) ||
        !splice_stored(&tree, fix->arena, action->task, store->objects, &out->id, fix->within,
                       error))
        return false;
    return (tree.status != SPLICE_MISSING && tree.status != SPLICE_AMBIGUOUS) ||
           fail_input(error, "the mended hand-in cannot be graded: %s", tree.message);
}

static bool describe_changes(Buf *out, const Fix *fix, const Snapshot *mended, Error *error) {
    VEC_EACH (entry, &mended->entries) {
        SCOPED(buf_dispose) Buf before = {0};
        SCOPED(buf_dispose) Buf after = {0};
        const SnapshotEntry *old = snapshot_find(&fix->graded, entry->path);
        bool was_a_file = old && old->kind == ENTRY_FILE;
        if (entry->kind != ENTRY_FILE ||
            (was_a_file && digest_equal(&old->content, &entry->content)))
            continue;
        if ((was_a_file && !snapshot_read(&before, &fix->graded, old, error)) ||
            !snapshot_read(&after, mended, entry, error))
            return false;
        buf_format(out, "%s%s\n", text_shown(fix->arena, entry->path), old ? "" : " (new)");
        line_diff_write(out, buf_bytes(&before), buf_bytes(&after), false, USUAL_DIFF_LINES);
    }
    VEC_EACH (entry, &fix->graded.entries)
        if (entry->kind == ENTRY_FILE && !snapshot_find(mended, entry->path))
            buf_format(out, "%s (removed)\n", text_shown(fix->arena, entry->path));
    return true;
}

static bool read_deduction(double *out, const char *text, Error *error) {
    if (!text)
        return fail_input(error, "say what the fix costs with --deduct N, which may be 0");
    return deciding_read_points(out, "--deduct", text, error) &&
           (*out >= 0 ||
            fail_input(error, "--deduct takes the points that are lost, without a minus sign"));
}

bool app_fix(Decided *out, const char **changes, Caller *caller, const DecisionOptions *options,
             const char *path, const char *deduct, Error *error) {
    ACTION(action, caller);
    SCOPED(buf_dispose) Buf text = {0};
    Decision decision = {.kind = DECISION_FIX};
    Fix fix;
    Snapshot mended;
    if (!open_hand_in(&fix, &action, options, error) ||
        !read_deduction(&decision.points, deduct, error) ||
        !store_mended(&mended, &fix, path, error) || !describe_changes(&text, &fix, &mended, error))
        return false;
    if (!text.size && string_equal(fix.graded.id.hex, fix.own))
        return fail_input(error, "%s is the same as the hand-in; save your changes first",
                          text_shown(action.arena, path));
    *changes = buf_finish(&text, action.arena);
    decision.student = fix.deciding.options->students.items[0];
    decision.snapshot = fix.own;
    decision.fixed = arena_strdup(action.arena, mended.id.hex);
    deciding_queue(&fix.deciding, decision);
    return deciding_record(out, &fix.deciding, error);
}
