// What staff must know about a download that was read.
#include "app/class/from_download.h"

#include "app/class/graded.h"
#include "base/text.h"

static void notify_of_list(const FromDownload *from, const Strings *list, const char *one,
                           const char *many) {
    SCOPED(buf_dispose) Buf text = {0};
    strings_join(&text, list, "\n  ");
    if (list->count)
        notify(from->action->notices, "%zu %s:\n  %s", list->count, list->count == 1 ? one : many,
               buf_text(&text));
}

bool from_download_check_owners(const FromDownload *from, Owners owners, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Download *download = &from->import.download;
    Strings unowned = {0};
    VEC_EACH (delivery, &download->deliveries)
        if (!delivery->owner)
            strings_add(&arena, &unowned, text_shown(&arena, delivery->label));
    if (!owners.found)
        return fail_input(error,
                          "%s: none of its hand-ins, such as \"%s\", belongs to anyone in the "
                          "class. Check that it is this task's download, and give as the roster "
                          "Canvas's gradebook, this assignment's Moodle worksheet, or a list whose "
                          "ids are the folders' names",
                          from->paths.path, unowned.count ? unowned.items[0] : "");
    notify_of_list(from, &download->strays,
                   "entry of the download is no hand-in, and is not graded",
                   "entries of the download are no hand-ins, and are not graded");
    notify_of_list(from, &unowned, "hand-in matches nobody, and is not graded",
                   "hand-ins match nobody, and are not graded");
    if (unowned.count)
        notify(from->action->notices,
               "to say whose one is, write its name in a column of the roster headed download");
    if (owners.by_name)
        notify(from->action->notices,
               "%zu hand-in%s matched by name alone; a roster from the platform is surer",
               owners.by_name, text_plural(owners.by_name));
    return true;
}

static bool fail_undated(Error *error, const FromDownload *from, const Strings *ids, int64_t due) {
    SCOPED(arena_dispose) Arena arena = {0};
    bool moodle = from->import.download.layout == LAYOUT_MOODLE;
    return fail_input(
        error,
        "the download gives no time for the new work of %zu student%s (%s%s), and %s was due %s. "
        "Dated today, it would all be late, so nothing was recorded. Add one of these:\n%s"
        "  --downloaded DATE   when it was downloaded, or by when it was all handed in\n"
        "  --downloaded now    to count it as late",
        ids->count, text_plural(ids->count), text_shown(&arena, ids->items[0]),
        ids->count > 1 ? ", ..." : "", from->import.task,
        course_format_time(&arena, from->import.course, due),
        moodle ? "  --worksheet FILE    Moodle's grading worksheet, downloaded with the files\n"
               : "");
}

bool from_download_check_times(const FromDownload *from, const Class *class, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    int64_t due = 0; // the first that any undated work is behind
    Strings undated = {0}, stale = {0};
    for (size_t i = 0; i < class->members.count; i++) {
        const Arrival *arrival = &from->arrivals[i];
        Policy policy = present_policy(from->action->task, class, class->members.items[i].id);
        int64_t own = policy.due ? policy.due : policy.closes;
        if (arrival->undated && arrival->record.time > own) {
            *VEC_ADD(&arena, &undated) = class->members.items[i].id;
            due = own && (!due || own < due) ? own : due;
        }
        if (arrival->stale_sheet)
            *VEC_ADD(&arena, &stale) = class->members.items[i].id;
    }
    action_notify_of_students(
        from->action,
        "new files under an old time in the worksheet, so that time is not used; "
        "download the worksheet again",
        &stale);
    Strings extended = {0};
    VEC_EACH (extension, &from->import.extensions)
        *VEC_ADD(&arena, &extended) = extension->student;
    if (!undated.count || !due)
        action_notify_of_students(from->action, "an extension from Moodle's worksheet is recorded",
                                  &extended);
    if (undated.count && !due)
        notify(from->action->notices,
               "the download gives no times, so its new work dates from now; if the task gets a "
               "due time, grade again with --downloaded DATE");
    return !undated.count || !due || fail_undated(error, from, &undated, due);
}
