// What `release` says.
#include "cli/release_parts.h"

#include "base/text.h"

enum { NAME_COLUMNS = 32, MOST_NAMED = 12 };

static void PRINTF_LIKE(2, 3) say(Tone tone, const char *format, ...) {
    SCOPED(buf_dispose) Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    Terminal terminal = terminal_of(stdout);
    terminal_write(&terminal, tone, buf_text(&text));
    putchar('\n');
}

static const char *joined(Arena *arena, const Strings *list, size_t most) {
    Strings first = {list->items, list->count < most ? list->count : most, 0};
    Buf text = {0};
    strings_join(&text, &first, ", ");
    if (first.count < list->count)
        buf_format(&text, " and %zu more", list->count - first.count);
    return buf_finish(&text, arena);
}

static const char *students(Arena *arena, size_t count) {
    return arena_format(arena, "%zu student%s", count, text_plural(count));
}

static const char *destination(Arena *arena, const Address *address, bool is_repository) {
    if (!address->place)
        return arena_format(arena, "nothing: %s", address->obstacle);
    return is_repository ? text_shown(arena, source_location_shown(arena, address->place))
                         : arena_format(arena, "%sfeedback.*", address->place);
}

typedef struct {
    const char *who, *what, *where;
} Row;

static void write_addresses(const Release *release, const Addresses *addresses) {
    Arena *arena = &release->call->arena;
    Terminal terminal = terminal_of(stdout);
    VEC(Row) rows = {0};
    size_t who = 0, what = 0;
    VEC_EACH (address, addresses) {
        Row row = {
            terminal_fit(arena, address_owner(arena, address), NAME_COLUMNS),
            address->for_team
                ? "the team's points only"
                : release->readiness.standings[address->member - release->class.members.items],
            destination(arena, address, addresses == &release->repositories)};
        who = terminal_width_of(row.who) > who ? terminal_width_of(row.who) : who;
        what = terminal_width_of(row.what) > what ? terminal_width_of(row.what) : what;
        *VEC_ADD(arena, &rows) = row;
    }
    VEC_EACH (row, &rows) {
        terminal_write(&terminal, TONE_PLAIN, "  ");
        terminal_write_cell(&terminal, TONE_PLAIN, row->who, who);
        terminal_write_cell(&terminal, TONE_PLAIN, row->what, what);
        say(TONE_PLAIN, "%s", row->where);
    }
    putchar('\n');
}

static const char *const ways_back[] = {
    [LAYOUT_FOLDERS] = "with a folder for each student",
    [LAYOUT_CANVAS] = "for Canvas's \"Re-Upload Submissions\"",
    [LAYOUT_MOODLE] = "for Moodle's \"Upload multiple feedback files in a zip\""};

void release_write_plan(const Release *release) {
    if (release->zip) {
        say(TONE_HEADING, "%s, %s", release->zip, ways_back[release->layout]);
        write_addresses(release, &release->in_zip);
    }
    if (release->pushing) {
        say(TONE_HEADING, "the branch %s", feedback_branch(&release->call->arena, release->task));
        write_addresses(release, &release->repositories);
    }
    if (!release->zip && !release->pushing && !release->undoing)
        say(TONE_PLAIN,
            "nothing is sent without -o or --push; only `report`, `show` and `export` change");
}

void release_write_tests(const Release *release, bool done) {
    Arena *arena = &release->call->arena;
    const Readiness *readiness = &release->readiness;
    const char *hidden = joined(arena, &readiness->hidden, SIZE_MAX),
               *verb = done ? "are now" : "would be";
    if (release->undoing)
        say(TONE_PLAIN, "hidden tests %s closed again for %s; what was sent stays with them", verb,
            students(arena, readiness->released));
    else if (!hidden[0])
        say(TONE_PLAIN, "no test waits for a release");
    else if (!release->opening)
        say(TONE_PLAIN, "hidden tests give only their verdict in these bundles: %s", hidden);
    else
        say(TONE_PLAIN, "hidden tests %s open to %s%s: %s", verb,
            students(arena, readiness->recipients),
            readiness->released ? arena_format(arena, " (%zu had them before)", readiness->released)
                                : "",
            hidden);
    if (readiness->result_only.count && !release->undoing)
        say(TONE_PLAIN, "never more than the verdict: %s",
            joined(arena, &readiness->result_only, SIZE_MAX));
}

void release_write_doubts(const Release *release, bool stopping) {
    static const char *const words[DOUBT_COUNT] = {
        [DOUBT_OPEN] = "with no score yet (`pargrade status` says why)",
        [DOUBT_OUTDATED] = "with an outdated score (grade again)",
        [DOUBT_STALE] = "whose last fetch failed (grade again)",
        [DOUBT_PROVISIONAL] = "with a provisional score (`pargrade redate` settles it)",
        [DOUBT_CAN_HAND_IN] = ("who can still hand in, and would learn the hidden tests (wait, or "
                               "give --keep-hidden)")};
    Arena *arena = &release->call->arena;
    const Readiness *readiness = &release->readiness;
    const Strings *others = &readiness->others_can_hand_in;
    const char *word = stopping ? "stop" : "despite";
    for (size_t i = 0; i < DOUBT_COUNT; i++)
        if (readiness->doubts[i].count)
            say(TONE_BAD, "%s: %s %s:\n  %s", word, students(arena, readiness->doubts[i].count),
                words[i], joined(arena, &readiness->doubts[i], MOST_NAMED));
    if (readiness->policy_changed)
        say(TONE_BAD,
            "%s: course.yaml has other dates or rules than were graded with (`pargrade grade %s "
            "--no-fetch` applies them)",
            word, release->task->name);
    if (others->count)
        say(TONE_OPEN,
            "note: %s left out can still hand in, and may hear of the hidden tests:\n  %s",
            students(arena, others->count), joined(arena, others, MOST_NAMED));
    if (readiness->never_closes)
        say(TONE_OPEN, "note: the task never closes, so a later `grade` counts work that was done "
                       "with the hidden tests known; `closes` in course.yaml prevents it");
}

static void write_miss(Arena *arena, const Address *address, bool needs_mending, const char *why) {
    say(needs_mending ? TONE_BAD : TONE_OPEN, "nothing for %s: %s", address_owner(arena, address),
        why);
}

bool release_write_zip(const Release *release) {
    size_t count = 0;
    bool sound = true;
    VEC_EACH (address, &release->in_zip) {
        count += address->place != NULL;
        sound = sound && !address->needs_mending;
        if (!address->place)
            write_miss(&release->call->arena, address, address->needs_mending, address->obstacle);
    }
    say(TONE_PLAIN, "wrote %s: %zu bundle%s, %s", release->zip, count, text_plural(count),
        ways_back[release->layout]);
    return sound;
}

// False if it needs mending.
static bool write_push(Arena *arena, const Address *address, const Push *push) {
    bool failed = push->outcome == PUSH_FAILED || push->outcome == PUSH_TIMED_OUT;
    bool needs_mending =
        address->place ? failed || push->outcome == PUSH_NOT_OURS : address->needs_mending;
    if (failed)
        write_miss(arena, address, needs_mending, push->message);
    else if (push->outcome == PUSH_NOT_OURS)
        write_miss(arena, address, needs_mending,
                   "the branch ends in a commit that is not pargrade's feedback for them; look at "
                   "it, and then give --on-top to add to it");
    else if (push->outcome == PUSH_EMPTY)
        write_miss(arena, address, needs_mending,
                   "the repository is empty, and the feedback would become its default branch");
    else if (push->outcome == PUSH_DONE_ON_TOP)
        say(TONE_OPEN, "%s: pushed on top of others' commits, which stay in the history",
            address_owner(arena, address));
    return !needs_mending;
}

bool release_write_pushes(const Release *release, const Push *pushes) {
    Arena *arena = &release->call->arena;
    const Addresses *addresses = &release->repositories;
    size_t done = 0, unchanged = 0;
    bool sound = true;
    for (size_t i = 0; i < addresses->count; i++) {
        sound = write_push(arena, &addresses->items[i], &pushes[i]) && sound;
        done += pushes[i].outcome == PUSH_DONE || pushes[i].outcome == PUSH_DONE_ON_TOP;
        unchanged += pushes[i].outcome == PUSH_UNCHANGED;
    }
    say(TONE_PLAIN, "%s: %zu pushed, %zu up to date, %zu left out%s",
        feedback_branch(arena, release->task), done, unchanged, addresses->count - done - unchanged,
        sound ? "" : "; the same command tries those again");
    return sound;
}
