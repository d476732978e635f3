// A digit for the language, a head, a foot, an answer, and a header beside it.
#include "input.h"

#include "base/fs.h"
#include "base/path.h"
#include "similarity/words.h"
#include "splice/preamble.h"
#include "splice/splice.h"

static void add_file(Snapshot *snapshot, Input *input, const char *path, Bytes content) {
    SnapshotEntry entry = {.path = path, .content = digest_of(content), .size = content.size};
    input_file(input, snapshot_object_path(&input->arena, snapshot, &entry), content);
    *VEC_ADD(&input->arena, &snapshot->entries) = entry;
}

static void read_as_a_unit(Input *input, const Spliced *tree, Bytes text) {
    Strings names = {0};
    NameUses uses = {0};
    strings_add(&input->arena, &names, "MPI_Reduce");
    splice_find_uses(&uses, &input->arena, text, &names, tree, &input->error);
}

void fuzz(Input *input) {
    static const char *const kinds[][3] = {{"c", "a.c", "a.c"},
                                           {"c++", "a.cpp", "a.cpp"},
                                           {"cuda", "a.cu", "a.ipynb"},
                                           {"python", "a.py", "a.py"},
                                           {"java", "A.java", "A.java"}};
    Arena *arena = &input->arena;
    const char *const *kind = kinds[(size_t)(input_byte(input) + 2) % COUNT_OF(kinds)];
    const char *extension = path_extension(kind[1]);
    Task task = {.name = "t", .language = kind[0], .is_hosted = kind >= kinds[3]};
    SubmitFile *submit = VEC_ADD(arena, &task.submit);
    Snapshot snapshot = {.objects = input_path(input, "objects")};
    Spliced tree;
    submit->name = kind[1];
    submit->head = input_file(input, arena_format(arena, "head%s", extension), input_piece(input));
    submit->foot = input_file(input, arena_format(arena, "foot%s", extension), input_piece(input));
    strings_add(arena, &task.forbid, "MPI_Reduce");
    Bytes answer = input_piece(input);
    add_file(&snapshot, input, kind[2], answer);
    add_file(&snapshot, input, "b.h", input->rest);
    if (splice_hand_in(&tree, arena, &task, &snapshot, NULL, &input->error)) {
        insist_safe_to_show(tree.message);
        insist_safe_to_show(tree.hint);
        VEC_EACH (file, &tree.files) {
            insist(path_stays_inside(file->path), "a file stays in the tree");
            preamble_of(file);
        }
        read_as_a_unit(input, &tree, answer);
    }
    words_read(arena, arena_alloc(arena, sizeof(Vocabulary)),
               &(Excerpt){.name = kind[1], .text = answer});
    fs_remove_tree(snapshot.objects);
}
