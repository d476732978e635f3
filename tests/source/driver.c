// Runs source_fetch on a request in JSON from standard input, and prints the result as JSON.
#include "base/fs.h"
#include "base/json.h"
#include "base/units.h"
#include "source/fetch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static void read_limit(size_t *limit, const json_t *request, const char *key) {
    if (json_object_get(request, key))
        *limit = (size_t)json_get_integer(request, key);
}

static SourceLimits read_limits(const json_t *request) {
    SourceLimits limits = SOURCE_LIMITS;
    read_limit(&limits.file_size, request, "file_size");
    read_limit(&limits.linked_entries, request, "linked_entries");
    read_limit(&limits.total_size, request, "total_size");
    read_limit(&limits.unpacked_size, request, "unpacked_size");
    read_limit(&limits.transfer_size, request, "transfer_size");
    read_limit(&limits.transfer_objects, request, "transfer_objects");
    read_limit(&limits.entries, request, "entries");
    read_limit(&limits.names_size, request, "names_size");
    return limits;
}

static Fetch fetch_as_asked(Arena *arena, const json_t *asked) {
    SourceLimits limits = read_limits(asked);
    const char *hosts = json_get_text(asked, "token_hosts");
    const char *known = json_get_text(asked, "known_snapshot");
    Strings token_hosts = {0};
    strings_split(arena, &token_hosts, hosts ? hosts : "", ",");
    Digest known_snapshot;
    FetchRequest request = {
        .location = json_get_text(asked, "location"),
        .objects = json_get_text(asked, "objects"),
        .scratch = json_get_text(asked, "scratch"),
        .prefer_work_tree = json_get_bool(asked, "prefer_work_tree"),
        .known_commit = json_get_text(asked, "known_commit"),
        .known_snapshot = known && digest_parse(&known_snapshot, known) ? &known_snapshot : NULL,
        .known_commit_time = json_get_integer(asked, "known_commit_time"),
        .branch = json_get_text(asked, "branch"),
        .retries = json_get_bool(asked, "retries"),
        .timeout = json_get_number(asked, "timeout"),
        .token = json_get_text(asked, "token"),
        .token_hosts = &token_hosts,
        .ssh_key = json_get_text(asked, "ssh_key"),
        .limits = &limits,
    };
    return source_fetch(arena, &request);
}

static json_t *describe_entry(Arena *arena, const Snapshot *snapshot, const SnapshotEntry *entry) {
    static const char *const kinds[] = {"file", "bad link", "submodule", "lfs", "too large"};
    json_t *described = json_object();
    json_put_text(described, "path", entry->path);
    json_put_text(described, "kind", kinds[entry->kind]);
    json_put_integer(described, "size", (int64_t)entry->size);
    json_put_bool(described, "executable", entry->executable);
    json_put_text(described, "target", entry->target);
    if (entry->kind == ENTRY_FILE)
        json_put_text(described, "object", snapshot_object_path(arena, snapshot, entry));
    return described;
}

// In KiB, of this process or the child that fetched. Our own rusage would count the test runner,
// which this process was before it was exec'd.
static int64_t peak_memory(Error *error) {
    SCOPED(buf_dispose) Buf status = {0};
    fs_read(&status, "/proc/self/status", MIB, error);
    const char *line = strstr(buf_text(&status), "VmHWM:");
    int64_t own = line ? strtol(line + strlen("VmHWM:"), NULL, 10) : INT64_MAX;
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return own > children.ru_maxrss ? own : children.ru_maxrss;
}

int main(void) {
    static const char *const outcomes[] = {"ok", "empty", "refused", "failed"};
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    SCOPED(json_dispose) json_t *asked = json_loadf(stdin, 0, NULL);
    SCOPED(json_dispose) json_t *result = json_object();
    Fetch fetch = fetch_as_asked(&arena, asked);
    Snapshot snapshot = {0};
    if (fetch.outcome == FETCH_OK &&
        !snapshot_open(&snapshot, &arena, json_get_text(asked, "objects"), &fetch.snapshot,
                       &error)) {
        fprintf(stderr, "%s\n", error_text(&error));
        return 1;
    }
    json_put_integer(result, "peak_kib", peak_memory(&error));
    json_put_text(result, "outcome", outcomes[fetch.outcome]);
    json_put_text(result, "message", fetch.message);
    json_put_text(result, "snapshot", fetch.snapshot.hex);
    json_put_text(result, "commit", fetch.commit);
    json_put_integer(result, "commit_time", fetch.commit_time);
    json_put_text(result, "edits", fetch.edits);
    json_put_text(result, "branches", fetch.branches);
    json_put_bool(result, "single_file", snapshot.single_file);
    json_t *entries = json_put_array(result, "entries");
    VEC_EACH (entry, &snapshot.entries)
        json_array_append_new(entries, describe_entry(&arena, &snapshot, entry));
    return json_dumpf(result, stdout, 0) != 0;
}
