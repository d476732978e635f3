#include "splice/variants.h"

#include "base/fs.h"
#include "base/path.h"
#include "splice/content.h"

static bool read_version(Bytes *out, Arena *arena, const Task *task, const char *file_or_folder,
                         const SubmitFile *submit, Error *error) {
    *out = bytes_of("");
    if (!file_or_folder)
        return true;
    bool is_first = submit == task->submit.items;
    const char *path = is_first && fs_is_file(file_or_folder)
                           ? file_or_folder
                           : path_join(arena, file_or_folder, submit->name);
    return !fs_is_file(path) || source_text_read(out, arena, path, error);
}

bool starter_text(Bytes *out, Arena *arena, const Task *task, const SubmitFile *submit,
                  Error *error) {
    return read_version(out, arena, task, task->starter ? task->starter->path : NULL, submit,
                        error);
}

bool reference_text(Bytes *out, Arena *arena, const Task *task, const SubmitFile *submit,
                    Error *error) {
    return read_version(out, arena, task, task->reference, submit, error);
}
