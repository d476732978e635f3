#include "cli/deciding.h"

#include "assess/attempt.h"
#include "author/line_diff.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "snapshot/copy_out.h"
#include "source/fetch.h"

static const Option option_copy_to = {"--copy-to", NULL, "FOLDER",
                                      "write the hand-in there, to be mended"};
static const Option option_deduct = {"--deduct", NULL, "N", "the points that the fix costs"};

typedef struct {
    Desk desk;
    Arena *arena;
    Snapshot graded;    // with an earlier fix, if there is one; without entries if there is none
    const char *own;    // the id of the student's snapshot, or NULL
    const char *within; // or NULL
    ScratchFolder scratch;
} Mending;

static void mending_dispose(Mending *mending) {
    scratch_folder_dispose(&mending->scratch);
    desk_dispose(&mending->desk);
}

static bool open_hand_in(Mending *mending, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    const Member *member;
    Digest id;
    if (!desk_result(&result, &member, &mending->desk, error))
        return false;
    const char *own = json_get_text(result, "snapshot"), *picked = json_get_text(result, "picked");
    const char *fixed = json_get_text(result, "fixed_snapshot");
    if (own) {
        mending->own = arena_strdup(mending->arena, own);
        mending->within =
            member_within(member, picked ? arena_strdup(mending->arena, picked) : NULL);
    }
    return !digest_parse(&id, fixed ? fixed : own) ||
           snapshot_open(&mending->graded, mending->arena, mending->desk.store.objects, &id, error);
}

static bool copy_out(const Mending *mending, const char *folder, Error *error) {
    Strings names = {0};
    if (!mending->graded.entries.count)
        return fail_input(error, "nothing has been collected from this student");
    if (fs_exists(folder) && (!fs_list(&names, mending->arena, folder, error) || names.count))
        return fail_input(error, "%s is in the way; name a new or empty folder", folder);
    if (!snapshot_copy_out(&mending->graded, folder, error))
        return false;
    printf("Mend the files in %s, then name that folder in place of --copy-to.\n", folder);
    return true;
}

static bool find_namesake(const char **out, const Mending *mending, const char *name,
                          Error *error) {
    size_t count = 0;
    bool in_a_folder = mending->within && !snapshot_find(&mending->graded, mending->within);
    *out = path_join(mending->arena, in_a_folder ? mending->within : "", name);
    VEC_EACH (entry, &mending->graded.entries) {
        if (string_equal(path_name(entry->path), name) &&
            (!mending->within || path_is_under(entry->path, mending->within))) {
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
static bool lay_over(const char **path, const Mending *mending, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    const char *folder = path_join(mending->arena, mending->scratch.path, "mended"), *target;
    if (fs_is_folder(*path) || mending->graded.single_file || !mending->graded.entries.count)
        return true;
    if (!fs_read(&content, *path, SOURCE_LIMITS.file_size, error) ||
        !find_namesake(&target, mending, path_name(*path), error) ||
        !snapshot_copy_out(&mending->graded, folder, error))
        return false;
    *path = folder;
    return fs_write(path_join(mending->arena, folder, target), buf_bytes(&content), 0666, error);
}

static bool store_mended(Snapshot *out, Mending *mending, const char *path, Error *error) {
    const Store *store = &mending->desk.store;
    Spliced tree;
    if (!fs_exists(path))
        return fail_input(error, "there is no file or folder \"%s\"",
                          text_shown(mending->arena, path));
    if (!scratch_folder_open(&mending->scratch, mending->arena, store->folder, error) ||
        !lay_over(&path, mending, error))
        return false;
    Fetch fetch =
        source_fetch(mending->arena, &(FetchRequest){.location = path_resolve(mending->arena, path),
                                                     .objects = store->objects,
                                                     .scratch = mending->scratch.path,
                                                     .prefer_work_tree = true});
    if (fetch.outcome != FETCH_OK)
        return fail_input(error, "%s", fetch.message);
    if (!snapshot_open(out, mending->arena, store->objects, &fetch.snapshot, error) ||
        !attempt_splice_tree(&tree, mending->arena, mending->desk.task, store->objects, &out->id,
                             mending->within, error))
        return false;
    return (tree.status != SPLICE_MISSING && tree.status != SPLICE_AMBIGUOUS) ||
           fail_input(error, "the mended hand-in cannot be graded: %s", tree.message);
}

static bool describe_changes(Buf *out, const Mending *mending, const Snapshot *mended,
                             Error *error) {
    VEC_EACH (entry, &mended->entries) {
        SCOPED(buf_dispose) Buf before = {0};
        SCOPED(buf_dispose) Buf after = {0};
        const SnapshotEntry *old = snapshot_find(&mending->graded, entry->path);
        bool was_a_file = old && old->kind == ENTRY_FILE;
        if (entry->kind != ENTRY_FILE ||
            (was_a_file && digest_equal(&old->content, &entry->content)))
            continue;
        if ((was_a_file && !snapshot_read(&before, &mending->graded, old, error)) ||
            !snapshot_read(&after, mended, entry, error))
            return false;
        buf_format(out, "%s%s\n", text_shown(mending->arena, entry->path), old ? "" : " (new)");
        line_diff_write(out, buf_bytes(&before), buf_bytes(&after), false);
    }
    VEC_EACH (entry, &mending->graded.entries)
        if (entry->kind == ENTRY_FILE && !snapshot_find(mended, entry->path))
            buf_format(out, "%s (removed)\n", text_shown(mending->arena, entry->path));
    return true;
}

static bool record_fix(Status *status, Mending *mending, const char *path, Error *error) {
    const Call *call = mending->desk.call;
    const char *deduct = call_value(call, &option_deduct);
    Decision decision = {
        .student = call->operands.items[1], .kind = DECISION_FIX, .snapshot = mending->own};
    SCOPED(buf_dispose) Buf changes = {0};
    Snapshot mended;
    if (!deduct)
        return fail_input(error, "say what the fix costs with --deduct N, which may be 0");
    if (!desk_read_points(&decision.points, &mending->desk, "--deduct", deduct, error))
        return false;
    if (decision.points < 0)
        return fail_input(error, "--deduct takes the points that are lost, without a minus sign");
    if (!store_mended(&mended, mending, path, error) ||
        !describe_changes(&changes, mending, &mended, error))
        return false;
    if (!changes.size && string_equal(mending->graded.id.hex, mending->own))
        return fail_input(error, "%s is the same as the hand-in; save your changes first",
                          text_shown(mending->arena, path));
    decision.fixed = mended.id.hex;
    desk_queue(&mending->desk, decision);
    fputs(buf_text(&changes), stdout);
    return desk_record(status, &mending->desk, error);
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(mending_dispose) Mending mending = {.arena = &call->arena};
    const char *copy = call_value(call, &option_copy_to);
    if (!copy == (call->operands.count < 3))
        return fail_input(error, "give either the mended PATH or --copy-to FOLDER");
    if (!desk_open(&mending.desk, call, true, error) || !open_hand_in(&mending, error))
        return false;
    return copy ? copy_out(&mending, copy, error)
                : record_fix(status, &mending, call->operands.items[2], error);
}

const Command command_fix = {
    .name = "fix",
    .operands = "TASK STUDENT [PATH]",
    .least = 2,
    .most = 3,
    .summary = "grade a version of a hand-in that staff have mended",
    .description =
        "PATH is one mended file, or a mended copy of the whole hand-in. It is graded in\n"
        "place of the student's, with the same date, until they hand in other work.",
    .examples = "pargrade fix derivative 00123 --copy-to mend\n"
                "pargrade fix derivative 00123 mend --deduct 2 --why 'a semicolon was missing'\n"
                "pargrade fix derivative 00123 answer.c --deduct 0 --why 'sent by mail'",
    .options =
        (const Option *const[]){&option_copy_to, &option_deduct, &option_why, &option_who, NULL},
    .run = run,
};
