// A random class, saved in a random way, reads back as it was.
#include "roster/roster.h"

#include "base/fs.h"
#include "base/path.h"

#include "check.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { ID, NAME, REPO, TEAM, NOTE, COLUMNS, MOST_ROWS = 6, ROUNDS = 400 };

typedef struct {
    Arena *arena;
    unsigned short seed[3];
} Dice;

static size_t roll(Dice *dice, size_t sides) {
    return (size_t)nrand48(dice->seed) % sides;
}

#define ANY(dice, list) (list)[roll((dice), COUNT_OF(list))]

static void make_row(const char *row[COLUMNS], Dice *dice, size_t number) {
    static const char *const words[] = {"Sample", "Zoë",  "O'Sample", "\"Q\"", "Two,",
                                        "a;b",    "=1+1", "x|y",      "Groß",  "€"};
    static const char *const notes[] = {"", "two\nlines", "a\tb", "1,5", "\""};
    static const char *const teams[] = {"", "Größe", "a, b", "7"};
    size_t team = roll(dice, COUNT_OF(teams));
    row[ID] = arena_format(dice->arena, "%0*zu", (int)roll(dice, 7), number);
    row[NAME] = arena_format(dice->arena, "%s %s", ANY(dice, words), ANY(dice, words));
    row[TEAM] = teams[team];
    row[REPO] = arena_format(dice->arena, "https://example.org/%zu.git", team ? team : 9 + number);
    row[NOTE] = ANY(dice, notes);
}

static void add_field(Buf *out, Dice *dice, const char *text, char separator) {
    bool quoted = strchr(text, separator) || strpbrk(text, "\"\n") || !roll(dice, 4);
    buf_add_text(out, quoted ? "\"" : roll(dice, 4) ? "" : " ");
    for (; *text; text++)
        buf_format(out, *text == '"' ? "%c\"" : "%c", *text);
    buf_add_text(out, quoted ? "\"" : "");
}

static void add_table(Buf *out, Dice *dice, const char *rows[][COLUMNS], size_t count) {
    static const char separators[] = {',', ';', '\t', '|'};
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    char separator = ANY(dice, separators);
    const char *end = ANY(dice, ends);
    size_t first = roll(dice, COLUMNS), step = 1 + roll(dice, COLUMNS - 1);
    if (!roll(dice, 3))
        buf_format(out, "Class list%s%s", end, end);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < COLUMNS; i++) {
            buf_add(out, (Bytes){&separator, i > 0});
            add_field(out, dice, rows[row][(first + i * step) % COLUMNS], separator);
        }
        buf_format(out, "%s%s", end, roll(dice, 5) ? "" : end);
    }
}

static Bytes encoded(Dice *dice, const Buf *text) {
    static const char *const ways[][2] = {{"UTF-8", ""},
                                          {"UTF-8", "\ufeff"},
                                          {"UTF-16LE", "\ufeff"},
                                          {"UTF-16BE", "\ufeff"},
                                          {"WINDOWS-1252", ""}};
    const char *const *way = ANY(dice, ways);
    char *from = arena_format(dice->arena, "%s%s", way[1], buf_text(text));
    size_t left = strlen(from), room = 2 * left;
    char *start = arena_alloc(dice->arena, room), *to = start;
    iconv_t converter = iconv_open(way[0], "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    return (Bytes){start, (size_t)(to - start)};
}

static void any_class_comes_back(void **state) {
    static const char *const headers[][COLUMNS] = {
        {"id", "name", "repo", "team", "note"},
        {"Student ID", "Full Name", "Git URL", "Team name", "Remarks"},
        {"Matrikelnummer", "Vollständiger Name", "REPOSITORY", "group_name", "Notiz"}};
    Scratch *scratch = *state;
    Dice dice = {&scratch->arena, {1, 6, 1}};
    const char *path = path_join(dice.arena, scratch->folder, "roster.csv");
    for (size_t round = 0; round < ROUNDS; round++) {
        SCOPED(buf_dispose) Buf text = {0};
        const char *rows[1 + MOST_ROWS][COLUMNS];
        size_t count = 1 + roll(&dice, MOST_ROWS);
        Roster roster = {0};
        memcpy(rows[0], ANY(&dice, headers), sizeof rows[0]);
        for (size_t row = 1; row <= count; row++)
            make_row(rows[row], &dice, row);
        add_table(&text, &dice, rows, 1 + count);
        assert_ok(fs_write(path, encoded(&dice, &text), 0644, &scratch->error) &&
                      roster_load(&roster, dice.arena, path, &(RosterPatterns){0}, &scratch->error),
                  &scratch->error);
        assert_int_equal(roster.students.count, count);
        VEC_EACH (student, &roster.students) {
            size_t i = (size_t)(student - roster.students.items);
            assert_string_equal(student->id, rows[1 + i][ID]);
            assert_string_equal(student->name, rows[1 + i][NAME]);
            assert_string_equal(student->repo, rows[1 + i][REPO]);
            assert_string_equal(student->team ? student->team : "", rows[1 + i][TEAM]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(any_class_comes_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
