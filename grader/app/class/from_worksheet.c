// The extensions in Moodle's worksheet, and the due times that it leaves in doubt.
#include "app/class/from_download.h"

#include "app/class/graded.h"
#include "roster/identity.h"
#include "store/decisions.h"

#define GRANTED "granted in Moodle, as its grading worksheet says"

// Each is recorded once, so that what staff make of it stands. It never cuts one of theirs short.
static bool is_news(const Decisions *decisions, const Policy *policy, const char *id,
                    int64_t date) {
    VEC_EACH (decision, decisions) {
        if (decision->kind != DECISION_EXTENSION || !string_equal(decision->student, id))
            continue;
        if (string_equal(decision->reason, GRANTED)
                ? decision->date == date
                : !decision->undone && terms_extended_due(policy, decision) >= date)
            return false;
    }
    return policy->due && date > policy->due;
}

static const char *late_doubt(Arena *arena, const MoodleStatus *status, const Terms *terms) {
    if (status->unreadable)
        return arena_format(arena,
                            "Moodle's status \"%s\" cannot be read, and may grant an extension",
                            status->unreadable);
    // An extension needs a due time to move; an override is no grant to one student.
    int64_t later = !terms->due && status->extension ? status->extension : status->due;
    if (later <= (terms->due ? terms->due : terms->closes) || status->modified > later)
        return NULL;
    return arena_format(arena, "Moodle gives this student until %s",
                        terms_format_time(terms, later));
}

static bool read_standing(Standing *out, FromDownload *from, const Class *class, const Student *row,
                          const char *id, Error *error) {
    Arena *arena = from->action->arena;
    Import *import = &from->import;
    Policy policy = present_policy(from->action->task, class, id);
    Decisions decisions;
    if (!decisions_of(&decisions, arena, import->store, import->task, id, error))
        return false;
    *out = (Standing){.listed = true, .status = moodle_status_read(arena, row, policy.timezone)};
    if (is_news(&decisions, &policy, id, out->status.extension)) {
        Decision extension = {.kind = DECISION_EXTENSION,
                              .student = id,
                              .user = action_actor(from->action),
                              .reason = GRANTED,
                              .date = out->status.extension};
        const char *account = action_account(from->action);
        extension.account = string_equal(extension.user, account) ? NULL : account;
        *VEC_ADD(arena, &import->extensions) = extension;
        *VEC_ADD(arena, &decisions) = extension;
    }
    Terms terms = terms_of(arena, &policy, id, &decisions);
    out->costly_after = terms.due && policy.scale.count ? terms.due + policy.grace : terms.closes;
    out->late_doubt = out->costly_after ? late_doubt(arena, &out->status, &terms) : NULL;
    return true;
}

// The worksheet's times are in the zone of whoever downloaded it, which it does not name. Where
// Moodle has a due date, as some late work shows, its own word on lateness is a check.
static void check_against_moodle(const Import *import) {
    bool has_due_date = false;
    for (size_t i = 0; i < import->roster->students.count; i++)
        has_due_date = has_due_date || import->standings[i].status.late;
    for (size_t i = 0; has_due_date && i < import->roster->students.count; i++) {
        Standing *standing = &import->standings[i];
        const MoodleStatus *status = &standing->status;
        if (standing->costly_after && !standing->late_doubt && status->state == MOODLE_HANDED_IN &&
            !status->late && !status->extension)
            standing->late_doubt = "Moodle does not count this work as late; its due date or the "
                                   "worksheet's time zone differs from the course's";
    }
}

// A team has the latest due time of any member.
static void share_doubts(const Import *import) {
    const Student *students = import->roster->students.items;
    for (size_t i = 0; i < import->roster->students.count; i++) {
        const char *doubt = import->standings[i].late_doubt;
        for (size_t other = 0; doubt && students[i].team && other < import->roster->students.count;
             other++)
            if (string_equal(students[other].team, students[i].team) &&
                import->standings[other].costly_after)
                import->standings[other].late_doubt = doubt;
    }
}

bool from_download_read_standings(FromDownload *from, const Class *class, Error *error) {
    Arena *arena = from->action->arena;
    Import *import = &from->import;
    import->standings = arena_alloc(arena, (from->roster.students.count + 1) * sizeof(Standing));
    if (!from->worksheet)
        return true;
    Identified people = identify_students(arena, &from->roster, from->worksheet);
    for (size_t i = 0; i < from->worksheet->students.count; i++) {
        const Student *student = people.students[i];
        if (student &&
            !read_standing(&import->standings[student - from->roster.students.items], from, class,
                           &from->worksheet->students.items[i], student->id, error))
            return false;
    }
    check_against_moodle(import);
    share_doubts(import);
    return true;
}
