#include "snapshot/manifest.h"

#include "base/path.h"
#include "base/units.h"

static const char TREE_HEADER[] = "pargrade snapshot 1 tree\n";
static const char FILE_HEADER[] = "pargrade snapshot 1 file\n";
static const char EXECUTABLE[] = "executable";
static const char *const KINDS[] = {
    [ENTRY_FILE] = "file",           [ENTRY_BAD_LINK] = "bad-link",
    [ENTRY_SUBMODULE] = "submodule", [ENTRY_LFS_POINTER] = "lfs-pointer",
    [ENTRY_TOO_LARGE] = "too-large",
};

enum { FIELD_KIND, FIELD_SIZE, FIELD_DETAIL, FIELD_PATH, FIELD_COUNT };

void manifest_add_header(Buf *out, bool single_file) {
    buf_add_text(out, single_file ? FILE_HEADER : TREE_HEADER);
}

void manifest_add_entry(Buf *out, const SnapshotEntry *entry) {
    const char *detail = entry->kind == ENTRY_BAD_LINK ? entry->target : entry->content.hex;
    buf_format(out, "%s%c%zu%c%s%c%s%c", entry->executable ? EXECUTABLE : KINDS[entry->kind], 0,
               entry->size, 0, detail, 0, entry->path, 0);
}

static bool parse_kind(SnapshotEntry *entry, const char *word) {
    entry->executable = string_equal(word, EXECUTABLE);
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
        if (string_equal(word, KINDS[kind])) {
            entry->kind = (EntryKind)kind;
            return true;
        }
    return entry->executable;
}

static bool parse_entry(SnapshotEntry *entry, const char **next) {
    const char *fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        fields[i] = *next;
        *next += strlen(*next) + 1;
    }
    int64_t size;
    if (!parse_kind(entry, fields[FIELD_KIND]) || !parse_integer(&size, fields[FIELD_SIZE]))
        return false;
    entry->size = (size_t)size;
    entry->path = fields[FIELD_PATH];
    if (entry->kind == ENTRY_BAD_LINK)
        entry->target = fields[FIELD_DETAIL];
    return size >= 0 && path_stays_inside(entry->path) &&
           (entry->kind != ENTRY_FILE || digest_parse(&entry->content, fields[FIELD_DETAIL]));
}

bool manifest_parse(Snapshot *out, Arena *arena, Bytes text) {
    out->single_file = bytes_start_with(text, FILE_HEADER);
    if (!out->single_file && !bytes_start_with(text, TREE_HEADER))
        return false;
    size_t fields = 0;
    for (size_t i = 0; i < text.size; i++)
        fields += text.data[i] == '\0';
    // Sized at once: a vector that grows in an arena would take twice the memory.
    out->entries.count = fields / FIELD_COUNT;
    out->entries.capacity = out->entries.count + 1;
    out->entries.items = arena_alloc(arena, out->entries.capacity * sizeof(SnapshotEntry));
    const char *next = text.data + strlen(out->single_file ? FILE_HEADER : TREE_HEADER);
    VEC_EACH (entry, &out->entries)
        if (!parse_entry(entry, &next))
            return false;
    return next == text.data + text.size;
}
