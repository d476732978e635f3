#include "source/known_hosts.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "source/home.h"

enum { SHORTEST_KEY = 68 };

typedef struct {
    const char *hosts, *kind, *key;
} HostKey;

typedef struct {
    VEC(HostKey) keys;
    Strings revoked;
} KnownHosts;

static void add_line(KnownHosts *known, Arena *arena, Bytes line) {
    Strings words = {0};
    strings_split(arena, &words, arena_copy(arena, line.data, line.size), " \t");
    const char *const *word = words.items;
    if (words.count >= 4 && string_equal(word[0], "@revoked"))
        strings_add(arena, &known->revoked, word[3]);
    else if (words.count >= 3 && !strchr("#@", word[0][0]) && strlen(word[2]) >= SHORTEST_KEY)
        *VEC_ADD(arena, &known->keys) = (HostKey){word[0], word[1], word[2]};
}

static bool add_file(KnownHosts *known, Arena *arena, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    if (fs_is_file(path) && !fs_read(&text, path, 16 * MIB, error))
        return fail(error, "%s", error_text(error)); // never the hand-in's fault
    Bytes line, rest = buf_bytes(&text);
    while (bytes_next_line(&line, &rest))
        add_line(known, arena, line);
    return true;
}

static void write_keys(Buf *out, const KnownHosts *known) {
    static const char *const best_first[] = {"ssh-ed25519", "ecdsa-sha2-nistp256",
                                             "ecdsa-sha2-nistp384", "ecdsa-sha2-nistp521",
                                             "ssh-rsa"};
    for (size_t i = 0; i < COUNT_OF(best_first); i++)
        VEC_EACH (key, &known->keys)
            if (string_equal(key->kind, best_first[i]) &&
                !strings_contain(&known->revoked, key->key))
                buf_format(out, "%s %s %s\n", key->hosts, key->kind, key->key);
}

bool known_hosts_install(const char *folder, Error *error) {
    static const char below_home[] = ".ssh/known_hosts";
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    KnownHosts known = {0};
    const char *home = home_of_user();
    if ((home && !add_file(&known, &arena, path_join(&arena, home, below_home), error)) ||
        !add_file(&known, &arena, "/etc/ssh/ssh_known_hosts", error))
        return false;
    write_keys(&text, &known);
    return fs_write(path_join(&arena, folder, below_home), buf_bytes(&text), 0600, error) &&
           home_move(folder, error);
}
