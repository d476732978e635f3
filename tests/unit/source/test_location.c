// Nothing here connects to anything: locations are only read.
#include "source/fetch.h"
#include "source/location.h"

#include "check.h"

static void test_kinds(void **state) {
    static const struct {
        const char *text;
        LocationKind kind;
        const char *host;
    } cases[] = {
        {"class/sample", LOCATION_PATH, NULL},
        {"./a:b", LOCATION_PATH, NULL},
        {"C:\\work\\hw", LOCATION_PATH, NULL},
        {"file:///srv/a.git", LOCATION_FILE_URL, NULL},
        {" HTTPS://git.example/a ", LOCATION_HTTPS, "git.example"},
        {"http://[::1]:8080/a", LOCATION_HTTP, "[::1]"},
        {"http://localhost:80@git.example/a", LOCATION_HTTP, "git.example"},
        {"https://git.example:8443/@team/a", LOCATION_HTTPS, "git.example"},
        {"ssh://git@git.example:2222/a", LOCATION_SSH, "git.example"},
        {"git@git.example:team/a.git", LOCATION_SSH, "git.example"},
        {"git.example:a", LOCATION_SSH, "git.example"},
        {"[git@git.example:2222]:a", LOCATION_SSH, "git.example"},
    };
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Location location = location_parse(&scratch->arena, cases[i].text);
        assert_int_equal(location.kind, cases[i].kind);
        assert_ok(location_check(&location, &scratch->error), &scratch->error);
        if (cases[i].host)
            assert_string_equal(location.host, cases[i].host);
    }
}

static void test_what_is_no_url(void **state) {
    static const char *const cases[] = {
        "https://",
        "https:///a",
        "http://localhost:x/a",
        "http://a b/c",
        "http://a/b\r\nc: d",
        "http://localhost\\.a/",
        "ftp://git.example/a",
    };
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Location location = location_parse(&scratch->arena, cases[i]);
        assert_false(location_check(&location, &scratch->error));
    }
}

static void test_secrets_are_not_shown(void **state) {
    static const char *const cases[][2] = {
        {"https://me:secret@git.example/a", "https://git.example/a"},
        {"https://secret@git.example/a", "https://git.example/a"},
        {"https://me@uni.example:se@cret@git.example/a", "https://git.example/a"},
        {"https://me:se/c#ret@git.example/a", "https://git.example/a"},
        {"https://git.example/a?private_token=secret#top", "https://git.example/a"},
        {"htps://me:secret@git.example/a", "htps://git.example/a"},
        {"me:secret@git.example/a", "git.example/a"},
        {"ssh://git:secret@git.example/a", "ssh://git@git.example/a"},
        {"ssh://git@git.example:22/a", "ssh://git@git.example:22/a"},
        {"git@git.example:a", "git@git.example:a"},
        {"class/a@b?c", "class/a@b?c"},
    };
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(source_location_shown(&scratch->arena, cases[i][0]), cases[i][1]);
}

static bool may_get_token(Scratch *scratch, const char *url, const char *listed) {
    Strings hosts = {0};
    strings_split(&scratch->arena, &hosts, listed, " ");
    Location location = location_parse(&scratch->arena, url);
    return !location_token_objection(&location, &hosts);
}

static void test_plain_http_carries_a_token_only_to_this_machine(void **state) {
    assert_true(may_get_token(*state, "http://localhost:8080/a", ""));
    assert_true(may_get_token(*state, "http://127.0.0.2/a", ""));
    assert_true(may_get_token(*state, "http://[::1]/a", ""));
    assert_true(may_get_token(*state, "https://git.example/a", ""));
    assert_false(may_get_token(*state, "http://git.example/a", "git.example"));
    assert_false(may_get_token(*state, "http://127.0.0.1.example/a", ""));
    assert_false(may_get_token(*state, "http://localhost.example/a", ""));
    assert_false(may_get_token(*state, "http://localhost@git.example/a", ""));
    assert_false(may_get_token(*state, "git://localhost/a", ""));
}

static void test_listed_hosts(void **state) {
    assert_true(may_get_token(*state, "https://Git.Example:8443/a", "other.example git.example"));
    assert_true(may_get_token(*state, "https://git.example/a", "git.example:443"));
    assert_false(may_get_token(*state, "https://git.example:8443/a", "git.example:443"));
    assert_false(may_get_token(*state, "https://sub.git.example/a", "git.example"));
    assert_false(may_get_token(*state, "https://other.example/git.example", "git.example"));
}

static void test_spellings_of_one_repository(void **state) {
    static const char *const spellings[] = {"https://git.example/org/a",
                                            "https://user:secret@git.example:8443/Org/A.git/",
                                            "git@git.example:org/a.git",
                                            "git@git.example:/org/a",
                                            "ssh://git@ssh.git.example:443/org/a.git",
                                            "[git@git.example:2222]:org/a.git",
                                            "http://[::1]:3000/org/a?tab=readme"};
    Arena *arena = &((Scratch *)*state)->arena;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(location_repository_name(arena, spellings[i]), "org/a");
    assert_string_equal(location_repository_name(arena, "https://git.example"), "");
    assert_null(location_repository_name(arena, "/srv/org/a.git"));
    assert_null(location_repository_name(arena, "file:///org/a"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_kinds),
        SCRATCH_TEST(test_what_is_no_url),
        SCRATCH_TEST(test_secrets_are_not_shown),
        SCRATCH_TEST(test_plain_http_carries_a_token_only_to_this_machine),
        SCRATCH_TEST(test_listed_hosts),
        SCRATCH_TEST(test_spellings_of_one_repository),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
