#include "roster/roster.h"

#include "base/fs.h"
#include "base/path.h"

#include "check.h"

#define HOST "https://example.org/"

// The students and what was said of the rest, or else the error.
static const char *read_with(Scratch *scratch, const char *text, const char *repo,
                             const char *folder) {
    const char *path = path_join(&scratch->arena, scratch->folder, "roster.csv");
    assert_ok(fs_write(path, bytes_of(text), 0644, &scratch->error), &scratch->error);
    RosterPatterns patterns = {
        {repo, "course.yaml:1:7"}, {folder, "course.yaml:2:9"}, "hw", .course = "/course"};
    Roster roster;
    if (!roster_load(&roster, &scratch->arena, path, &patterns, &scratch->error))
        return error_text(&scratch->error);
    Buf list = {0};
    VEC_EACH (student, &roster.students)
        buf_format(&list, "%s|%s|%s|%s\n", student->id, student->name, student->portable_repo,
                   student->folder);
    VEC_EACH (row, &roster.left_out)
        buf_format(&list, "-%s\n", *row);
    VEC_EACH (id, &roster.unplaced)
        buf_format(&list, "?%s\n", *id);
    return buf_finish(&list, &scratch->arena);
}

static void reads_each_platforms_list(void **state) {
    static const char *const lists[][3] = {
        {"LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Git (1)\n,,,,,,Muted\n"
         "    Points Possible,,,,,,1\nOne,Zoë,1,,one,A,\nStudent,Test,2,02,real,A,\n"
         ",Testteilnehmer,3,,0123456789abcdef0123456789abcdef01234567,A,\n",
         "h:{SIS Login ID}",
         "1|Zoë One|h:one|\n2|Test Student|h:real|\n-the posting policy row\n"
         "-the Points Possible row\n-the test student\n"},
        {"ID,Vollständiger Name,E-Mail-Adresse,ID-Nummer,Bewertung,Zuletzt geändert (Bewertung)\n"
         "Teilnehmer/in7,Zoë One,one@example.org,007,,-\n",
         "h:{id-nummer}", "one@example.org|Zoë One|h:007|\n"},
        {"Identifier,Grade,Last modified (grade)\nParticipant 7,,-\n", "work/{id}",
         "Participant 7||{course}/work/Participant 7|\n"},
        {"First name,Surname,ID number,Email address,Groups\nZoë,One,,one@example.org,\n", "w/{id}",
         "one@example.org|Zoë One|{course}/w/one@example.org|\n"},
        {"identifier,github_username,github_id,name,group_name\n\"One, Zoë\",one,1,,a\n2,,,,\n",
         HOST "{task}-{github_username}", "One, Zoë||" HOST "hw-one|\n2|||\n?2\n"},
        {"username,first_name,last_name,email,section,github_id,role\nboss,,,,,1,Teacher\n"
         "one,Zoë,One,,,2,auditor\n,,,two@example.org,,,student\nhead,,,,,3,hta\n",
         "git@h:c-{task}-{id}.git",
         "one|Zoë One|git@h:c-hw-one.git|\ntwo@example.org|||\n-boss (Teacher)\n-head (hta)\n"
         "?two@example.org\n"},
        {"id,role,url\n1,manager,h:home\n", "h:{id}", "1||h:1|\n"},
        {"username\nsid\nUsername\n'007\n", "h:{id}", "sid||h:sid|\n007||h:007|\n"},
        {"student;id\nA;1\n", "h:{id}", "1|A|h:1|\n"},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_string_equal(read_with(*state, lists[i][0], lists[i][1], NULL), lists[i][2]);
}

static void a_rows_own_place_comes_first(void **state) {
    const char *text = "id,repo,folder\n1,,\n2,h:own,\n3,none,\n4,,.\n";
    assert_string_equal(read_with(*state, text, "h:{id}", "./{task}/"),
                        "1||h:1|hw\n2||h:own|hw\n3|||hw\n4||h:4|\n");
    assert_string_equal(read_with(*state, "id,repo\n1,a\n2,n/a\n", "h:{repo}", NULL),
                        "1||h:a|\n2|||\n?2\n");
    assert_string_equal(read_with(*state, "id,team\n1,Team A\n2,\n", "h:all", "{team}"),
                        "1||h:all|Team A\n2|||\n?2\n");
}

static void no_value_leads_out_of_its_place(void **state) {
    Scratch *scratch = *state;
    static const char *const anywhere[] = {"..",   ".",  "../x", "a/../../b", "/etc",     "a\\b",
                                           ".git", "~a", "-a",   "\"a\nb\"",  "https://x"};
    static const char *const in_urls[] = {"%2e%2e", "a@example.net", "a:b", "a?b", "a#b", "a b"};
    for (size_t i = 0; i < COUNT_OF(anywhere) + COUNT_OF(in_urls); i++) {
        bool always = i < COUNT_OF(anywhere);
        const char *text = arena_format(&scratch->arena, "id,user\n1,%s\n",
                                        always ? anywhere[i] : in_urls[i - COUNT_OF(anywhere)]);
        assert_contains(read_with(scratch, text, HOST "{user}/a", NULL), "lead out of the URL");
        assert_contains(read_with(scratch, text, "h:{user}", NULL), "roster.csv:2:3: ");
        const char *outcome = always ? "lead out of the path" : "1||";
        assert_contains(read_with(scratch, text, "{user}", NULL), outcome);
        assert_contains(read_with(scratch, text, "h:a", "{user}"), outcome);
    }
}

static void bad_patterns_and_rows_are_refused(void **state) {
    static const char *const faults[][3] = {
        {"id\n1\n", "https://{id}.example.org/a", "course.yaml:1:7: a placeholder before the URL"},
        {"id\n1\n", "https://example.org{id}", "choose the host"},
        {"id\n1\n", "https://example.org:{id}/a", "choose the host"},
        {"id\n1\n", "{id}@example.org:a", "choose the host"},
        {"id\n1\n", "{id}://example.org/a", "choose the host"},
        {"id\n1\n", "github.com/a/{id}", "put https:// before it"},
        {"id\n1\n", "h:{id", "a brace has no partner"},
        {"id\n1\n", "h:{}", "is no column"},
        {"id\n1\n", "h:{task}", "graded on the same work"},
        {"id,user,User\n1,a,b\n", "h:{user}", "more than one column"},
        {"id,number\n1,1.2E+11\n", "h:{number}", "a spreadsheet has rounded"},
        {"id,name,user,note\n1,One, Zoë,one,\n2,B,two,\n", "w/{user}", ":2:1: this row has 5"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_contains(read_with(*state, faults[i][0], faults[i][1], NULL), faults[i][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_each_platforms_list),
        SCRATCH_TEST(a_rows_own_place_comes_first),
        SCRATCH_TEST(no_value_leads_out_of_its_place),
        SCRATCH_TEST(bad_patterns_and_rows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
