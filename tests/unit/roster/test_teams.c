#include "roster/identity.h"

#include "check.h"

typedef struct {
    const char *text, *repo, *teams, *expected;
} Case;

static const char *read_case(Scratch *scratch, const Case *given) {
    RosterPatterns patterns = {.repo = {given->repo, "course.yaml:1:7"},
                               .teams = {given->teams, "course.yaml:2:8"},
                               .task = "hw",
                               .course = scratch->folder};
    Roster roster;
    if (!roster_load(&roster, &scratch->arena, scratch_write(scratch, "roster.csv", given->text),
                     &patterns, &scratch->error))
        return error_text(&scratch->error);
    Buf list = {0};
    VEC_EACH (student, &roster.students)
        buf_format(&list, "%s=%s@%s%s;", student->id, student->team ? student->team : "",
                   student->repo, student->folder);
    return buf_finish(&list, &scratch->arena);
}

static void finds_teams_and_their_places(void **state) {
    static const Case cases[] = {
        {"id,team,repo\n1,Red,\n2,red,h:r\n3,,h:s\n4,-,\n",
         .expected = "1=Red@h:r;2=Red@h:r;3=@h:s;4=@;"},
        {"id,team,repo\n1,a,h:r.git\n2,a,h:r/\n", .expected = "1=a@h:r.git;2=a@h:r.git;"},
        {"id,team,repo,folder\n1,a,h:r,/x\n2,a,,\n", .expected = "1=a@h:rx;2=a@h:rx;"},
        {"id,group_name\n1,Team A\n2,Team  A\n3,\n", "h:{team}", NULL,
         "1=Team A@h:Team-A;2=Team A@h:Team-A;3=@;"},
        {"id,team,repo\n1,a,\n2,a,h:own\n", "h:{team}", NULL, "1=a@h:own;2=a@h:own;"},
        {"id,team\n1,a\n2,a\n", "h:{id}", NULL, "1=@h:1;2=@h:2;"},
        {"id,group,repo\n1,a,h:r\n2,a,h:s\n3,a,\n", .expected = "1=@h:r;2=@h:s;3=@;"},
        {"id,group,repo\n1,a,h:r\n2,a,\n", .expected = "1=a@h:r;2=a@h:r;"},
        {"id,team,repo\n1,a,h:r\n2,a,\n", NULL, "none", "1=@h:r;2=@;"},
        {"id,team,team hw\n1,a,x\n2,b,x\n", "h:{team}", NULL, "1=x@h:x;2=x@h:x;"},
        {"id,team,Pairs\n1,a,x\n2,b,x\n", "h:{team}", "pairs", "1=x@h:x;2=x@h:x;"},
        {"id\n901\n902\n903\n", "h:{team}", "canvas.csv", "901=a@h:a;902=a@h:a;903=@;"},
        {"id,email\n1,Two@example.org\n2,one@example.org\n", "h:{team}", "moodle.csv",
         "1=b@h:b;2=a@h:a;"},
        {"id,team,repo\n1,a,h:r\n2,b,h:t\n3,a,h:s\n",
         .expected =
             "roster.csv:4:1: the team \"a\" has different repositories on lines 2 (1) and 4 (3)"},
        {"id,group,repo\n1,a,h:r\n2,a,h:r\n3,a,h:s\n", .expected = "on lines 2 (1) and 4 (3)"},
        {"id,team,repo,folder\n1,a,h:r,x\n2,a,,y\n", .expected = "different folders"},
        {"id\n1\n", "h:{team}", NULL, "course.yaml:1:7: {team} needs teams"},
        {"id,repo\n1,h:r\n", NULL, "pairs", "course.yaml:2:8: the roster has no such column"},
        {"id\n77\n", "h:{team}", "canvas.csv", "only 0 of the 3 people"},
        {"id,team\n1,../x\n", "h:{team}", NULL, "could lead out"},
    };
    scratch_write(*state, "canvas.csv",
                  "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id\n"
                  "One,903,901,one,A,a,5\nTwo,12,902,two,A,a,5\nThree,13,903,three,A,,\n");
    scratch_write(*state, "moodle.csv",
                  "Gruppierung;Gruppe;Vorname;Nachname;E-Mail-Adresse\n"
                  "x;a;Sample;One;one@example.org\nx;b;Sample;Two;two@example.org\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(read_case(*state, &cases[i]), cases[i].expected);
}

static void a_name_finds_one_student_or_nobody(void **state) {
    Scratch *scratch = *state;
    Roster roster;
    Strings names = {0};
    const char *path =
        scratch_write(scratch, "roster.csv",
                      "id,name\n1,Jürgen Groß Sample\n2,\"Sample, Zoë\"\n3,Twin Sample\n"
                      "4,Twin Sample\n5,Lone Sample\n6,见 本\n");
    assert_ok(roster_load(&roster, &scratch->arena, path,
                          &(RosterPatterns){.no_repositories = true}, &scratch->error),
              &scratch->error);
    strings_add_each(&scratch->arena, &names, "grosssamplejuergen", "Zoe\u0308 Sample", "本见",
                     "Twin Sample", "Lone Sample", "samplelone", "", NULL);
    Identified known = identify_by_name(&scratch->arena, &roster, &names);
    assert_int_equal(known.found, 3);
    assert_string_equal(known.students[0]->id, "1");
    assert_string_equal(known.students[1]->id, "2");
    assert_string_equal(known.students[2]->id, "6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(finds_teams_and_their_places),
        SCRATCH_TEST(a_name_finds_one_student_or_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
