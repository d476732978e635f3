#include "download/download.h"

#include "download/file_names.h"

#include <fnmatch.h>
#include <strings.h>

static bool is_wanted(const Upload *upload, const char *name) {
    VEC_EACH (wanted, upload->wanted)
        if (strcasecmp(*wanted, name) == 0)
            return true;
    return false;
}

// A task may itself ask for "stage-1.c", and a student may upload an "answer-1.c" twice.
static const char *first_name(Arena *arena, const Upload *upload, const char *name) {
    for (const char *shorter = name; shorter; shorter = canvas_without_suffix(arena, shorter))
        if (is_wanted(upload, shorter))
            return shorter;
    const char *shorter = canvas_without_suffix(arena, name);
    return shorter ? shorter : name;
}

static bool is_later(const Delivery *delivery, size_t one, size_t other) {
    return strverscmp(delivery->numbers.items[one], delivery->numbers.items[other]) > 0;
}

// Of several uploads of a wanted file the last counts. Others that would clash keep their names.
static const char *restored(Arena *arena, const Delivery *delivery, const Strings *firsts,
                            size_t index) {
    const char *first = firsts->items[index], *name = delivery->upload.files.items[index].name;
    bool clashes = false, outdone = false;
    for (size_t i = 0; i < firsts->count; i++) {
        bool same = i != index && string_equal(firsts->items[i], first);
        clashes = clashes || same;
        outdone = outdone || (same && is_later(delivery, i, index));
    }
    if (!is_wanted(&delivery->upload, first))
        return clashes ? name : first;
    return outdone ? arena_format(arena, "%s.earlier", name) : first;
}

void delivery_restore_names(Delivery *delivery, Arena *arena) {
    Upload *upload = &delivery->upload;
    Strings firsts = {0};
    VEC_EACH (file, &upload->files)
        *VEC_ADD(arena, &firsts) = first_name(arena, upload, file->name);
    for (size_t i = 0; i < firsts.count; i++) {
        UploadFile uploaded = upload->files.items[i];
        const char *name = upload->files.items[i].name = restored(arena, delivery, &firsts, i);
        // The source may include "vec-3.h" by that very name.
        if (!string_equal(name, uploaded.name) && !is_wanted(upload, firsts.items[i]) &&
            fnmatch("*.@(h|hh|hpp|cuh|inc)", name, FNM_EXTMATCH) == 0)
            *VEC_ADD(arena, &upload->files) = uploaded;
    }
}
