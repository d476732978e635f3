#include "roster/identity.h"
#include "roster/roster.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include "check.h"

#include <stdlib.h>
#include <string.h>

#define URL "https://example.org/a.git"
#define ONE_ROW "00123|Zoë Sample|" URL "|\n"

static const char *save(Scratch *scratch, Bytes bytes) {
    const char *path = path_join(&scratch->arena, scratch->folder, "roster.csv");
    assert_ok(fs_write(path, bytes, 0644, &scratch->error), &scratch->error);
    return path;
}

static Roster load(Scratch *scratch, Bytes bytes) {
    Roster roster;
    assert_ok(roster_load(&roster, &scratch->arena, save(scratch, bytes), &(RosterPatterns){0},
                          &scratch->error),
              &scratch->error);
    return roster;
}

static const char *listed(Scratch *scratch, Bytes bytes) {
    Roster roster = load(scratch, bytes);
    Buf list = {0};
    VEC_EACH (student, &roster.students)
        buf_format(&list, "%s|%s|%s|%s\n", student->id, student->name, student->repo,
                   student->folder);
    return buf_finish(&list, &scratch->arena);
}

static const char *refusal(Scratch *scratch, Bytes bytes) {
    Roster roster;
    assert_false(roster_load(&roster, &scratch->arena, save(scratch, bytes), &(RosterPatterns){0},
                             &scratch->error));
    assert_int_equal(scratch->error.kind, ERROR_INPUT);
    return error_text(&scratch->error);
}

static void reads_a_file_however_it_was_saved(void **state) {
    static const char *const forms[] = {
        "id,name,repo\n00123,Zoë Sample," URL "\n",
        "\xEF\xBB\xBFid,name,repo\r\n00123,Zoë Sample," URL,
        "id,name,repo\r00123,Zoë Sample," URL "\r\x1A",
        "id;name;repo\n00123;Zo\xEB Sample;" URL "\n",
        "id\tnote\tname\trepo\n00123\t\t\"Zoë Sample\"\t" URL "\n",
        "sep=^\nid^name^repo\n00123^Zoë Sample^" URL "\n",
        "\"sep=;\"\n\"id\";\"name\";\"repo\"\n\"00123\";\"Zoë Sample\";\"" URL "\"\n",
        "Class list, autumn; section 2\nName:;Sample\n\nid;name;repo\n00123;Zoë Sample;" URL "\n",
        "\n,,\nid,name,repo,,\n, ,\n00123,Zoë Sample," URL ",,,\n,,,,\n\n",
        " URL ,E-mail, Student ID ,FULL_NAME\n" URL " ,z@example.org, 00123 , \"Zoë Sample\" \n",
        "username,id,url,repo,name\nzs,00123,other," URL ",Zoë Sample\n",
        "ID,Last name,First name,Repository\n00123,Sample,Zoë," URL "\n",
        "id,name,repo,note\n00123,\"Zoë\r\n Sample\"," URL ",\"one,\ntwo\"\n",
        "id,name,repo\n\xC2\xA0\x30\x30\x31\x32\x33,Zoë Sample," URL "\xE2\x80\x8B\n",
        "```csv\nid,name,repo\n00123,Zoë Sample," URL "\n```\n",
        "id,name,repo\n=\"00123\",Zoë Sample," URL "\n",
        "id,name,repo\n'00123,Zoë Sample," URL "\n# left, for now, out, of it\nID,Name,Repo\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_string_equal(listed(*state, bytes_of(forms[i])), ONE_ROW);
}

static void names_fold_to_plain_letters(void **state) {
    Scratch *scratch = *state;
    static const char *const alike[][2] = {{"Zoe\u0308 Weiß", "ZOË WEISS"},
                                           {"Søren Łoś", "soeren los"},
                                           {"Nguyễn Đức", "Nguyen Duc"},
                                           {"ΣΟΦΊΑΣ", "σοφιας"}};
    for (size_t i = 0; i < COUNT_OF(alike); i++)
        assert_string_equal(name_folded(&scratch->arena, alike[i][0]),
                            name_folded(&scratch->arena, alike[i][1]));
    assert_false(name_resembles("이", "임"));
}

static void reads_utf16(void **state) {
    SCOPED(buf_dispose) Buf wide = {0};
    buf_add_text(&wide, "\xFF\xFE");
    for (const char *at = "id\tname\trepo\r\n00123\tZo\xEB Sample\t" URL "\r\n"; *at; at++)
        buf_add(&wide, (Bytes){(char[]){*at, 0}, 2});
    assert_string_equal(listed(*state, buf_bytes(&wide)), ONE_ROW);
}

static void name_and_repo_may_be_empty(void **state) {
    assert_string_equal(listed(*state, bytes_of("id,repo\n1,\n2\n3,N/A\n")), "1|||\n2|||\n3|||\n");
}

static void names_and_ids_stay_text(void **state) {
    const char *text = "id,name,repo\n../1,=1+1,\n2,<b>../x,\n3,\"Sample, \"\"Al\"\"\",\n"
                       "1e5,Ada \"Al\" Sample,\n";
    assert_string_equal(listed(*state, bytes_of(text)),
                        "../1|=1+1||\n2|<b>../x||\n3|Sample, \"Al\"||\n1e5|Ada \"Al\" Sample||\n");
}

static const char *repo_of(Scratch *scratch, const char *written) {
    const char *text = arena_format(&scratch->arena, "id,repo\n1,%s\n", written);
    return load(scratch, bytes_of(text)).students.items[0].repo;
}

static void paths_become_absolute_and_urls_stay(void **state) {
    Scratch *scratch = *state;
    static const char *const kept[] = {
        URL,        "git@example.org:a/b.git", "host:b",
        "/srv/a:b", "file:///srv/a",           "ssh://git@example.org:22/a"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_string_equal(repo_of(scratch, kept[i]), kept[i]);
    const char *folder = path_resolve(&scratch->arena, scratch->folder);
    const char *beside = path_join(&scratch->arena, folder, "repos/a b");
    assert_string_equal(repo_of(scratch, "repos/a b"), beside);
    assert_string_equal(repo_of(scratch, ".\\repos\\a b"), beside);
    setenv("HOME", "/home/sample", 1);
    assert_string_equal(repo_of(scratch, "~/a"), "/home/sample/a");
    unsetenv("HOME");
    assert_contains(refusal(scratch, bytes_of("id,repo\n1,~/a\n")), ":2:3: ~ means nothing");
}

static void folders_are_plain_relative_paths(void **state) {
    const char *text = "id,repo,folder\n1,,./HW 1/q3/\n2,,.\n3,,/hw1\n4,,hw1\\q3\n";
    assert_string_equal(listed(*state, bytes_of(text)), "1|||HW 1/q3\n2|||\n3|||hw1\n4|||hw1/q3\n");
}

static void trailing_separators_on_every_row_are_no_shift(void **state) {
    assert_int_equal(
        load(*state, bytes_of("id,name,repo\n1,A,absent,\n2,B,gone,\n")).students.count, 2);
}

static void faults_have_a_place_and_a_cause(void **state) {
    static const char *const faults[][2] = {
        {"", "roster.csv:1:1: the roster is empty"},
        {"id,name,repo\n", ":2:1: the roster lists no students"},
        {"Title\nid;name;rpeo\n1;A;r\n", ":2:1: no column is headed \"repo\" (this row has \"id\""},
        {"name,repo\nA,r\n", ":1:1: no column is headed \"id\""},
        {"1,A,r\n2,B,s\n", ":1:1: no column is headed \"id\" (this row has \"1\", \"A\", \"r\")"},
        {"id,repo,Repo\n1,a,b\n", ":1:9: two columns could be the repo"},
        {"name,id,repo\n\"A\nB\",7,r\n\nZoë,7,s\n", ":5:5: the id \"7\" is on line 3 already"},
        {"id,repo\n1,r\nTotal: 1 student\n", ":3:1: this row is a single field"},
        {"name,id,repo\nA,,r\n", ":2:3: this row has no id"},
        {"id,name,repo\n1,\"A,r\n2,B,s\n", ":2:3: this quote is not closed"},
        {"id,name,repo\n1, \"A,r\n2,\"B\",s\n", ":2:4: this quote is not closed"},
        {"id,name,repo\n1,Sample, Ada," URL "\n", ":2:15: this row has 4 fields, but the header"},
        {"id,name,repo\n1,Sample, Ada,\n2,B,\n", ":2:11: this row has 4 fields"},
        {"id,name,repo,note\n1,Sample, Ada," URL "\n", ":2:15: this URL is not in the repo column"},
        {"id,name,repo\n1," URL "\n", ":2:3: this URL is not in the repo column"},
        {"id,repo\n1.2E+11,r\n", ":2:1: the id 1.2E+11 is a number that a spreadsheet has rounded"},
        {"id;repo\n1,23457E+11;r\n", ":2:1: the id 1,23457E+11 is a number"},
        {"id,repo\n\"1\n2\",r\n", ":2:1: the id holds a line break"},
        {"id,repo\n1,github.com/a/b\n",
         ":2:3: \"github.com/a/b\" is neither a path here nor a URL"},
        {"id,repo\n1,C:\\work\\a\n", "is a Windows path"},
        {"id,repo,folder\n1,r,../b\n", ":2:5: the folder is not inside the repository"},
        {"PK\x03\x04\x14", ":1:1: this is a workbook (.xlsx"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_contains(refusal(*state, bytes_of(faults[i][0])), faults[i][1]);
    assert_contains(refusal(*state, (Bytes){"id,repo\n1,a\0b", 13}), "not a text file");
}

static void limits_are_named(void **state) {
    SCOPED(buf_dispose) Buf text = {0};
    buf_format(&text, "id,repo\n1,a%5000s\n", "b");
    assert_contains(refusal(*state, buf_bytes(&text)), ":2:3: the repo is longer than 4000 bytes");
    buf_resize(&text, 17 * MIB);
    memset(text.data, ',', text.size);
    assert_contains(refusal(*state, buf_bytes(&text)), "larger than the limit");
    buf_resize(&text, MIB);
    assert_contains(refusal(*state, buf_bytes(&text)), "more than 20000 columns");
}

static void reads_a_very_large_class(void **state) {
    SCOPED(buf_dispose) Buf text = {0};
    buf_add_text(&text, "id,name,repo\n");
    for (int i = 0; i < 50000; i++)
        buf_format(&text, "%06d,Sample %d,host:%d\n", i, i, i);
    Roster roster = load(*state, buf_bytes(&text));
    assert_int_equal(roster.students.count, 50000);
    assert_string_equal(roster.students.items[49999].id, "049999");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_a_file_however_it_was_saved),
        SCRATCH_TEST(names_fold_to_plain_letters),
        SCRATCH_TEST(reads_utf16),
        SCRATCH_TEST(name_and_repo_may_be_empty),
        SCRATCH_TEST(names_and_ids_stay_text),
        SCRATCH_TEST(paths_become_absolute_and_urls_stay),
        SCRATCH_TEST(folders_are_plain_relative_paths),
        SCRATCH_TEST(trailing_separators_on_every_row_are_no_shift),
        SCRATCH_TEST(faults_have_a_place_and_a_cause),
        SCRATCH_TEST(limits_are_named),
        SCRATCH_TEST(reads_a_very_large_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
