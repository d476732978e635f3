#include "source/remote.h"

#include "base/authorities.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "source/known_hosts.h"
#include "source/retry_after.h"

static int offer_credential(git_credential **out, const char *url, const char *user, unsigned types,
                            void *context) {
    (void)url, (void)user;
    Remote *remote = context;
    remote->was_asked_who = true;
    if (credentials_next(out, &remote->credentials, types))
        return 0;
    credentials_explain(&remote->stop, &remote->credentials);
    return GIT_EUSER;
}

static void explain_host_key(Error *error, const Location *location) {
    SCOPED(arena_dispose) Arena arena = {0};
    error_set(error, ERROR_SYSTEM,
              "the host's SSH key is not in ~/.ssh/known_hosts, or differs from the one there; "
              "check the key with the host's owner, then add it: "
              "ssh-keyscan %s%s >> ~/.ssh/known_hosts",
              location->port ? arena_format(&arena, "-p %s ", location->port) : "", location->host);
}

// libgit2 has checked the key against known_hosts, or the certificate against the authorities.
static int check_identity(git_cert *certificate, int valid, const char *host, void *context) {
    (void)host;
    Remote *remote = context;
    if (valid)
        return 0;
    if (certificate->cert_type == GIT_CERT_HOSTKEY_LIBSSH2)
        explain_host_key(&remote->stop, remote->credentials.location);
    else
        error_set(&remote->stop, ERROR_SYSTEM,
                  "the host's TLS certificate is not trusted, has expired or is for another name; "
                  "if a private authority signed it, name that one's file in SSL_CERT_FILE");
    return GIT_ECERTIFICATE;
}

static int watch_transfer(const git_indexer_progress *progress, void *context) {
    Remote *remote = context;
    const SourceLimits *limits = remote->limits;
    if (progress->received_bytes <= limits->transfer_size &&
        progress->total_objects <= limits->transfer_objects)
        return 0;
    error_set(&remote->stop, ERROR_INPUT,
              "the branch with its history is beyond the limit of %s or %zu git objects; "
              "push the work to a new repository without the data",
              format_size(&remote->arena, limits->transfer_size), limits->transfer_objects);
    return GIT_EUSER;
}

static git_fetch_options options_of(Remote *remote) {
    git_fetch_options options;
    git_fetch_options_init(&options, GIT_FETCH_OPTIONS_VERSION);
    options.callbacks.credentials = offer_credential;
    options.callbacks.certificate_check = check_identity;
    options.callbacks.transfer_progress = watch_transfer;
    options.callbacks.payload = remote;
    options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
#if HAS_LIBGIT2_1_4
    options.follow_redirects =
        remote->may_leave_host ? GIT_REMOTE_REDIRECT_INITIAL : GIT_REMOTE_REDIRECT_NONE;
#endif
    // A proxy would see a token that is sent over plain http.
    if (remote->credentials.location->kind == LOCATION_HTTPS)
        options.proxy_opts.type = GIT_PROXY_AUTO;
    return options;
}

typedef struct {
    const char *words, *advice;
    HostTrouble trouble;
} Cause;

// libgit2 gives these causes no codes of their own.
static Cause cause_of(const char *complaint) {
    static const Cause known[] = {
        {"status code: 404",
         "check the URL; hosts also say this of a private repository that the "
         "token may not read",
         TROUBLE_NONE},
        {"status code: 403", "check that the token may read this repository", TROUBLE_HOST},
        {"status code: 429", "the host limits requests, so try again later", TROUBLE_RATE_LIMIT},
        {"status code: 5", "the host is in trouble, so try again later", TROUBLE_HOST},
        {"content-type", "this is a web page and no git repository, so check the URL",
         TROUBLE_NONE},
        {"redirect", "use the address that the repository has moved to", TROUBLE_NONE},
        {"known_hosts", "mend or remove the damaged line of ~/.ssh/known_hosts", TROUBLE_NONE},
        {"exchange encryption keys",
         "if ~/.ssh/known_hosts has only the host's RSA key, add its other keys with ssh-keyscan",
         TROUBLE_NONE},
        {"repository", "check the path, and that this user may read it", TROUBLE_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcasestr(complaint, known[i].words))
            return known[i];
    return (Cause){"", "check the URL and that the host is up, then try again", TROUBLE_HOST};
}

static bool fail_to_fetch(Remote *remote, Error *error) {
    if (remote->stop.message.size) {
        error_set(error, remote->stop.kind, "%s", error_text(&remote->stop));
        return false;
    }
    const char *complaint = repository_complaint();
    Bytes hidden = bytes_of(credentials_hide(&remote->arena, &remote->credentials, complaint));
    SCOPED(buf_dispose) Buf shown = {0};
    text_escape_line(&shown, bytes_trim(hidden), KIB / 2);
    Cause cause = cause_of(complaint);
    remote->trouble = cause.trouble;
    remote->may_pass = strstr(complaint, "status code: 429") || strstr(complaint, "status code: 5");
    return fail(error, "cannot %s: %s; %s", remote->pushing ? "push" : "fetch", buf_text(&shown),
                cause.advice);
}

static bool trust_authorities(Error *error) {
    const char *for_git = getenv("GIT_SSL_CAINFO");
    const char *file = for_git && for_git[0] ? for_git : authorities_file();
    return !file || git_libgit2_opts(GIT_OPT_SET_SSL_CERT_LOCATIONS, file, NULL) == 0 ||
           fail(error, "cannot load the certificates in %s: %s; name a sound file in %s", file,
                repository_complaint(), file == for_git ? "GIT_SSL_CAINFO" : "SSL_CERT_FILE");
}

static int open_connection(Remote *remote) {
    git_fetch_options options = options_of(remote);
    git_direction direction = remote->pushing ? GIT_DIRECTION_PUSH : GIT_DIRECTION_FETCH;
#if HAS_LIBGIT2_1_4
    git_remote_connect_options connect;
    git_remote_connect_options_init(&connect, GIT_REMOTE_CONNECT_OPTIONS_VERSION);
    connect.callbacks = options.callbacks;
    connect.proxy_opts = options.proxy_opts;
    connect.follow_redirects = options.follow_redirects;
    return git_remote_connect_ext(remote->connection, direction, &connect);
#else
    return git_remote_connect(remote->connection, direction, &options.callbacks,
                              &options.proxy_opts, NULL);
#endif
}

static bool try_to_connect(Remote *remote) {
    git_remote_free(remote->connection);
    remote->connection = NULL;
    const char *url = remote->credentials.location->shown;
    git_remote_create_options create;
    git_remote_create_options_init(&create, GIT_REMOTE_CREATE_OPTIONS_VERSION);
    create.repository = remote->clone;
    // There are no rewriting rules, and libgit2 1.5 loses 40 KiB each time that it looks for them.
    create.flags = GIT_REMOTE_CREATE_SKIP_INSTEADOF;
    return git_remote_create_with_opts(&remote->connection, url, &create) == 0 &&
           open_connection(remote) == 0;
}

// libgit2 does not say which host asks for a password. So it may first follow redirects within
// the host only, and leaves the host on a second try, which has no token.
static bool connect_following_redirects(Remote *remote) {
    remote->may_leave_host = false;
    if (try_to_connect(remote))
        return true;
    if (remote->stop.message.size || !strstr(repository_complaint(), "cannot redirect from"))
        return false;
    remote->may_leave_host = true;
    remote->credentials.list.count = 0;
    remote->credentials.withheld = "it redirects to another host, where no token is sent; use the "
                                   "address that the repository has moved to";
    return try_to_connect(remote);
}

// A key that cannot be loaded, or an agent that is gone, ends the connection. Others may work.
static bool connect_trying_each_key(Remote *remote) {
    Credentials *keys = &remote->credentials;
    for (size_t before = 0; !try_to_connect(remote); before = keys->offered) {
        const char *complaint = repository_complaint();
        bool key_failed = strstr(complaint, "authenticat") || strstr(complaint, "agent");
        if (remote->stop.message.size || keys->offered == before || !key_failed)
            return false;
    }
    return true;
}

static bool trust_authorities_once(Remote *remote, Error *error) {
    *remote->has_authorities = *remote->has_authorities || trust_authorities(error);
    return *remote->has_authorities;
}

static bool open_clone(Remote *remote, const char *folder, Error *error) {
    if (!remote->clone_path)
        remote->clone_path = path_join(&remote->arena, folder, "clone");
    const char *path = remote->clone_path;
    int status = fs_exists(path) ? git_repository_open_bare(&remote->clone, path)
                                 : git_repository_init(&remote->clone, path, true);
    return status == 0 ||
           fail(error, "cannot make a clone in %s: %s", folder, repository_complaint());
}

bool remote_connect(Remote *remote, const Location *location, const FetchRequest *request,
                    const char *folder, Error *error) {
    bool over_ssh = location->kind == LOCATION_SSH;
    if (!credentials_init(&remote->credentials, &remote->arena, location, request, error) ||
        !repository_start_library(error) ||
        !(over_ssh ? known_hosts_install(folder, error) : trust_authorities_once(remote, error)) ||
        !open_clone(remote, folder, error))
        return false;
    retry_after_listen();
    bool connected =
        over_ssh ? connect_trying_each_key(remote) : connect_following_redirects(remote);
    return connected || fail_to_fetch(remote, error);
}

bool remote_list_heads(Heads *out, Arena *arena, Remote *remote, Error *error) {
    const git_remote_head **references;
    size_t count;
    if (git_remote_ls(&references, &count, remote->connection) != 0)
        return fail_to_fetch(remote, error);
    for (size_t i = 0; i < count; i++)
        heads_add(arena, out, references[i]->name, &references[i]->oid);
    return true;
}

bool remote_download(Remote *remote, const Head *head, const SourceLimits *limits, Error *error) {
    char *wanted = arena_format(&remote->arena, "+%s:refs/hand-in", head->name);
    git_fetch_options options = options_of(remote);
    remote->limits = limits;
    if (git_remote_download(remote->connection, &(git_strarray){&wanted, 1}, &options) != 0)
        return fail_to_fetch(remote, error);
    // This is what the next transfer tells the host that it has.
    git_reference *reference = NULL;
    git_reference_create(&reference, remote->clone, "refs/hand-in", &head->commit, true, NULL);
    git_reference_free(reference);
    return true;
}

static int note_refusal(const char *name, const char *refusal, void *context) {
    (void)name;
    Remote *remote = context;
    if (refusal)
        error_set(&remote->stop, ERROR_SYSTEM,
                  "the host refused the branch (%s); check its rules for branches",
                  text_shown(&remote->arena,
                             credentials_hide(&remote->arena, &remote->credentials, refusal)));
    return 0;
}

// What is pushed is private, so it follows no redirect to another host.
static bool connect_to_push(Remote *remote) {
    Credentials *credentials = &remote->credentials;
    credentials->offered -= credentials->offered > 0; // the last one let us in
    remote->pushing = true;
    remote->may_leave_host = false;
    return credentials->location->kind == LOCATION_SSH ? connect_trying_each_key(remote)
                                                       : try_to_connect(remote);
}

bool remote_push(Remote *remote, const char *name, Error *error) {
    if (!connect_to_push(remote))
        return fail_to_fetch(remote, error) ||
               fail(error, "%s; a push also needs the right to write", error_text(error));
    char *wanted = arena_format(&remote->arena, "%s:%s", name, name);
    git_fetch_options shared = options_of(remote);
    git_push_options options;
    git_push_options_init(&options, GIT_PUSH_OPTIONS_VERSION);
    options.callbacks = shared.callbacks;
    options.callbacks.push_update_reference = note_refusal;
    options.proxy_opts = shared.proxy_opts;
#if HAS_LIBGIT2_1_4
    options.follow_redirects = shared.follow_redirects;
#endif
    return (git_remote_upload(remote->connection, &(git_strarray){&wanted, 1}, &options) == 0 &&
            !remote->stop.message.size) ||
           fail_to_fetch(remote, error);
}

void remote_dispose(Remote *remote) {
    git_remote_free(remote->connection);
    git_repository_free(remote->clone);
    error_dispose(&remote->stop);
    arena_dispose(&remote->arena);
}
