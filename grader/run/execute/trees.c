#include "execute/build.h"

bool tree_of_files(Spliced *out, Arena *arena, const TaskFiles *files, const Strings *units,
                   Error *error) {
    *out = (Spliced){.folder = "", .units = *units};
    Hasher hasher = hasher_start();
    VEC_EACH (file, files) {
        Digest content;
        if (!digest_of_file(&content, file->path, error))
            return false;
        hasher_add_text(&hasher, file->name);
        hasher_add_text(&hasher, content.hex);
        *VEC_ADD(arena, &out->files) = (TreeFile){.path = file->name, .host_path = file->path};
    }
    out->tree = hasher_finish(&hasher);
    return true;
}

Spliced tree_of_empty_program(Arena *arena, const Toolchain *toolchain) {
    static const char serial[] = "int main(void) { return 0; }\n";
    // Ranks on several nodes may well start although no message gets from one to another.
    static const char parallel[] =
        "#define OMPI_SKIP_MPICXX 1\n"
        "#include <mpi.h>\n"
        "#include <stdlib.h>\n"
        "static char sent[4096], received[4096];\n"
        "int main(int argc, char **argv) {\n"
        "    MPI_Init(&argc, &argv);\n"
        "    if (getenv(\"PARGRADE_SPREAD\"))\n"
        "        MPI_Alltoall(sent, 1, MPI_CHAR, received, 1, MPI_CHAR, MPI_COMM_WORLD);\n"
        "    return MPI_Finalize();\n"
        "}\n";
    const char *in_c = toolchain_has(toolchain, "mpi") ? parallel : serial;
    Bytes text = bytes_of(toolchain->empty_program ? toolchain->empty_program : in_c);
    Spliced tree = {.folder = "", .tree = digest_of(text)};
    const char *name = arena_format(arena, "empty%s", toolchain->sources.items[0]);
    *VEC_ADD(arena, &tree.files) = (TreeFile){.path = name, .content = text};
    strings_add(arena, &tree.units, name);
    return tree;
}
