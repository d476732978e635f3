#include "collect/inbox.h"

#include "base/fs.h"
#include "collect/collect.h"
#include "source/upload.h"
#include "store/submissions.h"

#include <string.h>

enum { TIMEOUT = 60 };

#define UPLOAD "upload"

static bool lay_out(Upload *out, Arena *arena, const SentFiles *files, const char *folder,
                    Error *error) {
    VEC_EACH (file, files) {
        const char *path = arena_format(arena, "%s/%td", folder, file - files->items);
        if (!fs_write(path, file->content, 0600, error))
            return false;
        *VEC_ADD(arena, &out->files) = (UploadFile){file->name, path};
    }
    return true;
}

static bool make_snapshot(Fetch *out, Arena *arena, const Submission *submission,
                          const Inbox *inbox, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const char *folder = arena_format(&scratch, "%s/sent", inbox->scratch);
    SourceLimits limits = SOURCE_LIMITS;
    Strings wanted = {0};
    Upload upload = {.from_platform = true, .wanted = &wanted};
    SentFiles files;
    limits.total_size = limits.unpacked_size = INBOX_LARGEST_UNPACKED;
    limits.entries = INBOX_MOST_ENTRIES;
    VEC_EACH (file, &inbox->task->submit)
        strings_add(&scratch, &wanted, file->name);
    bool laid_out = submissions_files(&files, &scratch, inbox->store, submission->number, error) &&
                    lay_out(&upload, &scratch, &files, folder, error);
    if (laid_out)
        *out = source_fetch(arena, &(FetchRequest){.location = UPLOAD,
                                                   .upload = &upload,
                                                   .objects = inbox->store->objects,
                                                   .timeout = TIMEOUT,
                                                   .limits = &limits});
    fs_remove_tree(folder);
    if (laid_out && out->message && string_starts_with(out->message, UPLOAD ": "))
        out->message += strlen(UPLOAD ": ");
    return laid_out && (out->outcome != FETCH_FAILED || fail(error, "%s", out->message));
}

static bool enter_history(const Submission *submission, const Fetch *fetch, const Inbox *inbox,
                          Error *error) {
    FetchRecord record = collect_record(fetch, submission->received);
    record.location = SERVER_LOCATION;
    record.pass = inbox->class->pass;
    VEC_EACH (mate, &inbox->class->members)
        if (string_equal(mate->team, submission->team) &&
            !string_equal(mate->id, submission->student) &&
            !records_add_fetch(inbox->store, submission->task, mate->id, &record, error))
            return false;
    return records_add_fetch(inbox->store, submission->task, submission->student, &record, error);
}

bool inbox_unpack(Submission *submission, Arena *arena, const Inbox *inbox, Error *error) {
    Submission unpacked = *submission;
    Fetch fetch;
    bool is_first;
    if (!make_snapshot(&fetch, arena, submission, inbox, error))
        return false;
    unpacked.snapshot = fetch.outcome == FETCH_OK ? arena_strdup(arena, fetch.snapshot.hex) : NULL;
    unpacked.refusal = unpacked.snapshot ? NULL : fetch.message;
    return store_begin(inbox->store, error) &&
           submissions_set_unpacked(&is_first, inbox->store, &unpacked, error) &&
           (!is_first || submission->is_trial || enter_history(submission, &fetch, inbox, error)) &&
           store_commit(inbox->store, error) &&
           submissions_find(submission, arena, inbox->store, unpacked.id, error);
}

bool inbox_unpack_all(const Inbox *inbox, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Submissions waiting;
    if (!submissions_unfinished(&waiting, &arena, inbox->store, error))
        return false;
    VEC_EACH (submission, &waiting)
        if (string_equal(submission->task, inbox->task->name) && !submission->is_trial &&
            !submission->snapshot && !submission->refusal &&
            !inbox_unpack(submission, &arena, inbox, error))
            return fail_within(error, "a hand-in of %s at the server", submission->student);
    return true;
}
