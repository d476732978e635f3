#include "execute/observe.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

enum { MAX_LISTED = 200 };
// Files that no expectation names are kept too, while they are small: one may name them later.
#define ROOM_FOR_OTHER_FILES (256 * KIB)

static bool is_input(const RunOrder *order, const char *name) {
    VEC_EACH (file, &order->input->files)
        if (string_equal(file->name, name))
            return true;
    return false;
}

// Returns how many bytes were kept.
static size_t observe_file(Evidence *out, Box *box, const char *name, size_t limit,
                           const char *when_larger) {
    SCOPED(buf_dispose) Buf content = {0};
    const char *key = evidence_file_name(box->arena, name);
    SandboxFileStatus status =
        sandbox_get(&content, box->sandbox, path_join(box->arena, "work", name), limit);
    json_put_text(json_object_get(out->facts, "files"), key,
                  status == SANDBOX_FILE_READ        ? "kept"
                  : status == SANDBOX_FILE_CUT       ? when_larger
                  : status == SANDBOX_FILE_IRREGULAR ? "irregular"
                                                     : "absent");
    if (status != SANDBOX_FILE_READ)
        return 0;
    evidence_attach(out, key, buf_bytes(&content));
    return content.size;
}

void observe_files(Evidence *out, Box *box, const RunOrder *order) {
    json_t *files = json_object();
    json_object_set_new(out->facts, "files", files);
    json_put_integer(out->facts, "file_limit", (int64_t)box->limits.output);
    VEC_EACH (name, &order->wanted_files)
        observe_file(out, box, *name, box->limits.output, "too large");

    Strings names = {0};
    size_t most = order->input->files.count + MAX_LISTED, room = ROOM_FOR_OTHER_FILES;
    sandbox_list(&names, box->arena, box->sandbox, "work", most);
    json_put_bool(out->facts, "files_complete", names.count < most);
    VEC_EACH (name, &names) {
        bool input = is_input(order, *name);
        if (!input)
            json_array_append_new(json_put_array(out->facts, "written"),
                                  json_text(text_shown(box->arena, *name)));
        if (strings_contain(&order->wanted_files, *name))
            continue;
        if (input)
            json_put_text(files, evidence_file_name(box->arena, *name), "not kept");
        else
            room -= observe_file(out, box, *name, room, "not kept");
    }
}

bool observed_files_cover(const Evidence *evidence, const Strings *wanted) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (name, wanted) {
        const char *state = json_get_text(json_object_get(evidence->facts, "files"),
                                          evidence_file_name(&arena, *name));
        if (state ? string_equal(state, "not kept")
                  : !json_get_bool(evidence->facts, "files_complete"))
            return false;
    }
    return true;
}
