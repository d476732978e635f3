// Stands in for libFuzzer: gives a target each file of a folder once.
#include "input.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <stdio.h>

int main(int argc, char **argv) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    Strings names = {0};
    insist(argc == 2 && fs_list(&names, &arena, argv[1], &error) && names.count,
           "a folder of inputs is given");
    VEC_EACH (name, &names) {
        SCOPED(buf_dispose) Buf content = {0};
        fprintf(stderr, "%s\n", *name);
        insist(fs_read(&content, path_join(&arena, argv[1], *name), MIB, &error), "it can be read");
        LLVMFuzzerTestOneInput((const uint8_t *)content.data, content.size);
    }
    return 0;
}
