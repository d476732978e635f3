#include "source/credentials.h"

#include "base/fs.h"
#include "base/path.h"
#include "source/home.h"

#include <pwd.h>
#include <unistd.h>

static void add(Credentials *out, Arena *arena, Credential credential) {
    *VEC_ADD(arena, &out->list) = credential;
}

static void add_tokens(Credentials *out, Arena *arena, const FetchRequest *request) {
    const Location *location = out->location;
    const char *user = location->user && location->user[0] ? location->user : NULL;
    const char *password = location->password && location->password[0] ? location->password : NULL;
    // A token that was read from a file ends in a line end.
    Bytes token = bytes_trim(bytes_of(request->token ? request->token : ""));
    // Hosts that take a token for a password want some user's name with it.
    const char *name = user ? user : "x-access-token";
    if (password)
        add(out, arena, (Credential){BY_PASSWORD, name, password});
    const char *given = arena_copy(arena, token.data, token.size);
    bool is_stray =
        request->on_stray_host && !(request->token_hosts && request->token_hosts->count);
    if (given[0] && is_stray)
        out->withheld = "the token goes only to the host that has most of the class's "
                        "repositories; list all that you trust in git.token_hosts";
    else if (given[0] && !(password && string_equal(given, password)))
        add(out, arena, (Credential){BY_PASSWORD, name, given});
    if (user && !password) // https://TOKEN@host/
        add(out, arena, (Credential){BY_PASSWORD, user, ""});
    VEC_EACH (credential, &out->list)
        strings_add(arena, &out->secrets,
                    credential->secret[0] ? credential->secret : credential->user);
    if (out->list.count)
        out->withheld = location_token_objection(location, request->token_hosts);
    if (out->withheld)
        out->list.count = 0;
}

static const char *ssh_user(const Location *location) {
    const struct passwd *account = location->user ? NULL : getpwuid(getuid());
    return location->user ? location->user : account ? account->pw_name : "git";
}

static bool add_keys(Credentials *out, Arena *arena, const char *given, Error *error) {
    static const char *const usual[] = {"id_ed25519", "id_ecdsa", "id_rsa"};
    const char *user = arena_strdup(arena, ssh_user(out->location));
    const char *agent = getenv("SSH_AUTH_SOCK"), *home = home_of_user();
    if (given) {
        add(out, arena, (Credential){BY_KEY_FILE, user, given});
        return access(given, R_OK) == 0 || fail_errno(error, "cannot read the SSH key %s", given);
    }
    if (agent && fs_exists(agent))
        add(out, arena, (Credential){BY_AGENT, user, NULL});
    for (size_t i = 0; home && i < COUNT_OF(usual); i++) {
        const char *path = arena_format(arena, "%s/.ssh/%s", home, usual[i]);
        if (fs_is_file(path))
            add(out, arena, (Credential){BY_KEY_FILE, user, path});
    }
    return true;
}

bool credentials_init(Credentials *out, Arena *arena, const Location *location,
                      const FetchRequest *request, Error *error) {
    *out = (Credentials){.location = location};
    if (location->kind == LOCATION_SSH)
        return add_keys(out, arena, request->ssh_key, error);
    add_tokens(out, arena, request);
    return true;
}

bool credentials_next(git_credential **out, Credentials *credentials, unsigned types) {
    if (types == GIT_CREDENTIAL_USERNAME)
        return git_credential_username_new(out, ssh_user(credentials->location)) == 0;
    if (credentials->offered >= credentials->list.count)
        return false;
    const Credential *next = &credentials->list.items[credentials->offered];
    if (!(types &
          (next->way == BY_PASSWORD ? GIT_CREDENTIAL_USERPASS_PLAINTEXT : GIT_CREDENTIAL_SSH_KEY)))
        return false;
    credentials->offered++;
    if (next->way == BY_PASSWORD)
        return git_credential_userpass_plaintext_new(out, next->user, next->secret) == 0;
    if (next->way == BY_AGENT)
        return git_credential_ssh_key_from_agent(out, next->user) == 0;
    // An empty passphrase, because without any OpenSSL may ask the terminal for one.
    return git_credential_ssh_key_new(out, next->user, NULL, next->secret, "") == 0;
}

static void explain_keys(Error *error, const Credentials *credentials) {
    SCOPED(buf_dispose) Buf tried = {0};
    for (size_t i = 0; i < credentials->offered; i++) {
        const Credential *key = &credentials->list.items[i];
        buf_format(&tried, "%s%s", i ? ", " : "", key->way == BY_AGENT ? "ssh-agent" : key->secret);
    }
    error_set(error, ERROR_SYSTEM,
              "the host accepted no SSH key (tried: %s); give an ed25519 key access to the "
              "repository, and load it with ssh-add if it has a passphrase",
              tried.size ? buf_text(&tried) : "none");
}

void credentials_explain(Error *error, const Credentials *credentials) {
    if (credentials->location->kind == LOCATION_SSH)
        explain_keys(error, credentials);
    else if (credentials->withheld)
        error_set(error, ERROR_SYSTEM, "the host asks for a password, but %s",
                  credentials->withheld);
    else if (credentials->offered)
        error_set(error, ERROR_SYSTEM,
                  "the host refused the token; check that it has not expired and may read this "
                  "repository");
    else
        error_set(
            error, ERROR_SYSTEM,
            "the host asks for a password; check the URL, and give a token that may read this "
            "repository");
}

const char *credentials_hide(Arena *arena, const Credentials *credentials, const char *text) {
    char *copy = arena_strdup(arena, text);
    VEC_EACH (secret, &credentials->secrets)
        for (char *at = copy; (at = strstr(at, *secret)); at += strlen(*secret))
            memset(at, '*', strlen(*secret));
    return copy;
}
