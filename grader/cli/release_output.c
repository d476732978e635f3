#include "cli/release_output.h"

#include "base/text.h"
#include "reports/terminal.h"

enum { NAME_COLUMNS = 32, MOST_NAMED = 12 };

static void PRINTF_LIKE(2, 3) say_in(Tone tone, const char *format, ...) {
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

typedef struct {
    const char *who, *what, *where;
} Row;

static void write_destinations(Arena *arena, const Destinations *destinations) {
    Terminal terminal = terminal_of(stdout);
    VEC(Row) rows = {0};
    size_t who = 0, what = 0;
    VEC_EACH (each, destinations) {
        Row row = {terminal_fit(arena, each->owner, NAME_COLUMNS),
                   each->standing ? each->standing : "the team's points only",
                   each->place ? each->place : arena_format(arena, "nothing: %s", each->obstacle)};
        who = terminal_width_of(row.who) > who ? terminal_width_of(row.who) : who;
        what = terminal_width_of(row.what) > what ? terminal_width_of(row.what) : what;
        *VEC_ADD(arena, &rows) = row;
    }
    VEC_EACH (row, &rows) {
        terminal_write(&terminal, TONE_PLAIN, "  ");
        terminal_write_cell(&terminal, TONE_PLAIN, row->who, who);
        terminal_write_cell(&terminal, TONE_PLAIN, row->what, what);
        say_in(TONE_PLAIN, "%s", row->where);
    }
    putchar('\n');
}

static const char *const ways_back[] = {
    [PLATFORM_PLAIN] = "with a folder for each student",
    [PLATFORM_CANVAS] = "for Canvas's \"Re-Upload Submissions\"",
    [PLATFORM_MOODLE] = "for Moodle's \"Upload multiple feedback files in a zip\""};

static void write_plan(Arena *arena, const ReleaseOptions *options, const Released *release) {
    if (options->zip) {
        say_in(TONE_HEADING, "%s, %s", options->zip, ways_back[release->platform]);
        write_destinations(arena, &release->in_zip);
    }
    if (options->push) {
        say_in(TONE_HEADING, "the branch %s", release->branch);
        write_destinations(arena, &release->repositories);
    }
    if (!options->zip && !options->push && options->hidden != HIDDEN_AGAIN)
        say_in(TONE_PLAIN, "nothing is sent without -o or --push; only the site, `report`, `show` "
                           "and `export` change");
}

static void write_tests(Arena *arena, const ReleaseOptions *options, const Released *release,
                        bool done) {

    const Readiness *readiness = &release->readiness;
    const char *hidden = joined(arena, &readiness->hidden, SIZE_MAX),
               *verb = done ? "are now" : "would be";
    if (options->hidden == HIDDEN_AGAIN)
        say_in(TONE_PLAIN, "hidden tests %s hidden again for %s; what was sent stays with them",
               verb, students(arena, readiness->released));
    else if (!hidden[0])
        say_in(TONE_PLAIN, "no test waits for a release");
    else if (options->hidden == HIDDEN_KEEP)
        say_in(TONE_PLAIN, "hidden tests give only their verdict in these bundles: %s", hidden);
    else
        say_in(TONE_PLAIN, "hidden tests %s revealed to %s%s: %s", verb,
               students(arena, readiness->recipients),
               readiness->released
                   ? arena_format(arena, " (%zu had them before)", readiness->released)
                   : "",
               hidden);
    if (readiness->result_only.count && options->hidden != HIDDEN_AGAIN)
        say_in(TONE_PLAIN, "never more than the verdict: %s",
               joined(arena, &readiness->result_only, SIZE_MAX));
}

static void write_doubts(Arena *arena, const Released *release) {
    const Readiness *readiness = &release->readiness;
    const Strings *others = &readiness->others_can_hand_in;
    const char *word = release->stopped ? "stop" : "despite";
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (readiness->held[kind].count)
            say_in(TONE_BAD,
                   "%s: %s with no score yet (%s: %s; `pargrade status` says more):\n  %s", word,
                   students(arena, readiness->held[kind].count), hold_kind_name(kind),
                   hold_kind_summary(kind), joined(arena, &readiness->held[kind], MOST_NAMED));
    if (readiness->can_hand_in.count)
        say_in(TONE_BAD,
               "%s: %s who can still hand in, and would learn the hidden tests (wait, or give "
               "--keep-hidden):\n  %s",
               word, students(arena, readiness->can_hand_in.count),
               joined(arena, &readiness->can_hand_in, MOST_NAMED));
    if (readiness->policy_changed)
        say_in(TONE_BAD,
               "%s: course.yaml has other dates or rules than were graded with (`pargrade grade %s "
               "--no-fetch` applies them)",
               word, release->task);
    if (others->count)
        say_in(TONE_PENDING,
               "note: %s left out can still hand in, and may hear of the hidden tests:\n  %s",
               students(arena, others->count), joined(arena, others, MOST_NAMED));
}

// Gives the number of those that got theirs.
static size_t write_misses(const Destinations *destinations) {
    size_t served = 0;
    VEC_EACH (each, destinations) {
        served += !each->obstacle;
        if (each->obstacle)
            say_in(each->needs_mending ? TONE_BAD : TONE_PENDING, "nothing for %s: %s", each->owner,
                   each->obstacle);
        else if (each->on_top)
            say_in(TONE_PENDING, "%s: pushed on top of others' commits, which stay in the history",
                   each->owner);
    }
    return served;
}

static void write_zip(const ReleaseOptions *options, const Released *release) {
    size_t count = write_misses(&release->in_zip);
    say_in(TONE_PLAIN, "wrote %s: %zu bundle%s, %s", options->zip, count, text_plural(count),
           ways_back[release->platform]);
}

static void write_pushes(const Released *release) {
    size_t served = write_misses(&release->repositories), unchanged = 0;
    bool sound = true;
    VEC_EACH (each, &release->repositories) {
        unchanged += each->unchanged;
        sound = sound && !each->needs_mending;
    }
    say_in(TONE_PLAIN, "%s: %zu pushed, %zu up to date, %zu left out%s", release->branch,
           served - unchanged, unchanged, release->repositories.count - served,
           sound ? "" : "; the same command tries those again");
}

void write_released(Arena *arena, const ReleaseOptions *options, const Released *release) {
    if (release->stage == RELEASE_PREVIEWED) {
        write_plan(arena, options, release);
        write_tests(arena, options, release, false);
    }
    if (release->stage >= RELEASE_PREVIEWED && options->hidden != HIDDEN_AGAIN)
        write_doubts(arena, release);
    if (release->stage == RELEASE_PREVIEWED)
        puts(release->stopped ? "Nothing was done. Mend what stops it, leave those students out "
                                "with --except, or give --force."
                              : "This is a preview; --yes does it.");
    if (release->stage >= RELEASE_RECORDED)
        write_tests(arena, options, release, true);
    if (release->stage >= RELEASE_RECORDED && options->zip)
        write_zip(options, release);
    if (release->stage == RELEASE_PUSHED)
        write_pushes(release);
}
