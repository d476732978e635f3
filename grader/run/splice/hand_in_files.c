#include "splice/hand_in_files.h"

#include "base/path.h"
#include "base/text.h"
#include "splice/content.h"
#include "splice/names.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_FILES = 10 };

static int compare_name(const StudentFile *file, const char *path) {
    return compare_names(path_name(file->entry->path), path_name(path));
}

static int compare_files(const void *left, const void *right) {
    const char *path = ((const StudentFile *)right)->entry->path;
    int order = compare_name(left, path);
    return order ? order : strcmp(((const StudentFile *)left)->entry->path, path);
}

HandInFiles hand_in_files_start(Arena *arena, const Task *task, const Snapshot *snapshot) {
    size_t count = snapshot->entries.count;
    StudentFile *files = arena_alloc(arena, (count + 1) * sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i].entry = &snapshot->entries.items[i];
    qsort(files, count, sizeof *files, compare_files);
    return (HandInFiles){.arena = arena,
                         .task = task,
                         .snapshot = snapshot,
                         .within = "",
                         .by_name = {files, count, count + 1}};
}

static bool is_written_by_cell(const HandInFiles *hand_in, const char *path) {
    VEC_EACH (cell, &hand_in->cells)
        if (string_equal(cell->entry->path, path))
            return true;
    return false;
}

StudentFiles hand_in_files_named(const HandInFiles *hand_in, Arena *arena, const char *path) {
    StudentFiles named = {0};
    VEC_EACH (cell, &hand_in->cells)
        if (compare_name(cell, path) == 0)
            *VEC_ADD(arena, &named) = *cell;
    const StudentFile *files = hand_in->by_name.items;
    size_t low = 0;
    for (size_t high = hand_in->by_name.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_name(&files[middle], path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < hand_in->by_name.count && compare_name(&files[low], path) == 0; low++)
        if (!is_written_by_cell(hand_in, files[low].entry->path))
            *VEC_ADD(arena, &named) = files[low];
    return named;
}

bool student_file_read(Buf *out, const HandInFiles *hand_in, StudentFile file, Error *error) {
    if (!file.cell)
        return snapshot_read(out, hand_in->snapshot, file.entry, error);
    buf_add(out, file.cell->text);
    return true;
}

bool student_file_text(Bytes *out, Arena *arena, const HandInFiles *hand_in, StudentFile file,
                       Error *error) {
    SCOPED(buf_dispose) Buf saved = {0};
    if (!student_file_read(&saved, hand_in, file, error))
        return false;
    *out = source_text(arena, buf_bytes(&saved));
    return true;
}

bool is_refused(const HandInFiles *hand_in) {
    return hand_in->status != SPLICE_READY;
}

void refuse(HandInFiles *hand_in, SpliceStatus status, const char *format, ...) {
    if (is_refused(hand_in))
        return;
    Buf message = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&message, format, arguments);
    va_end(arguments);
    hand_in->status = status;
    hand_in->message = buf_finish(&message, hand_in->arena);
}

void refuse_as_ambiguous(HandInFiles *hand_in, const char *name, const StudentFiles *candidates) {
    bool cells = candidates->count && candidates->items[0].cell;
    refuse(hand_in, SPLICE_AMBIGUOUS, "%zu %s could be %s:%s\n%s", candidates->count,
           cells ? "cells" : "files", text_shown(hand_in->arena, name),
           list_files(hand_in->arena, candidates),
           cells ? "Keep only one of them, or let only one begin with %%writefile and that name."
                 : "Keep only one of them, or ask the staff to pick one.");
}

void give_hint(HandInFiles *hand_in, const char *hint_or_null) {
    if (!hand_in->hint)
        hand_in->hint = hint_or_null;
}

const char *entry_problem(Arena *arena, const SnapshotEntry *entry) {
    const char *path = text_shown(arena, entry->path);
    switch (entry->kind) {
    case ENTRY_BAD_LINK:
        return arena_format(arena,
                            "%s is a link to %s, which is not a file of the hand-in; hand in the "
                            "file itself",
                            path, text_shown(arena, entry->target ? entry->target : "nowhere"));
    case ENTRY_SUBMODULE:
        return arena_format(
            arena, "%s is a git submodule, and those are not fetched; commit its files", path);
    case ENTRY_LFS_POINTER:
        return arena_format(arena, "%s is a Git LFS pointer; commit the file itself, without LFS",
                            path);
    default:
        return arena_format(arena, "%s is too large (%s) to be read", path,
                            format_size(arena, entry->size));
    }
}

const char *list_files(Arena *arena, const StudentFiles *files) {
    Buf list = {0};
    for (size_t i = 0; i < files->count && i < LISTED_FILES; i++) {
        StudentFile file = files->items[i];
        buf_format(&list, "\n  %s",
                   file.cell ? file.cell->label : text_shown(arena, file.entry->path));
    }
    if (files->count > LISTED_FILES)
        buf_format(&list, "\n  and %zu more", files->count - LISTED_FILES);
    return buf_finish(&list, arena);
}
