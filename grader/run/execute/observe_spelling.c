#include "execute/observe.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LOOKUPS = 200 };

// The functions that cuda_runtime.h calls from overloads and templates of another name.
static bool may_be_respelled(const char *name) {
    static const char *const prefixes[] = {"cudaHostAlloc",           "cudaEventCreateWithFlags",
                                           "cudaMallocFromPoolAsync", "cudaLaunchKernelExC",
                                           "cudaOccupancy",           "cudaGraphInstantiate",
                                           "cudaUserObjectCreate",    "cudaCreateChannelDesc"};
    for (size_t i = 0; name && i < COUNT_OF(prefixes); i++)
        if (string_starts_with(name, prefixes[i]))
            return true;
    return false;
}

// "cudaMallocHost<float>", or mangled, "_ZL14cudaMallocHostIfE9cudaErrorPPT_mj".
static const char *plain_name(Arena *arena, const char *symbol) {
    if (!string_starts_with(symbol, "_Z"))
        return arena_copy(arena, symbol, strcspn(symbol, "<."));
    char *name;
    size_t length = strtoul(symbol + strcspn(symbol, "0123456789"), &name, 10);
    return arena_copy(arena, name, strnlen(name, length));
}

// For each frame, innermost first, addr2line prints the function and then its file and line.
static void respell(json_t *call, Arena *arena, Bytes listing) {
    for (Bytes function, place; bytes_next_line(&function, &listing) &&
                                bytes_next_line(&place, &listing) &&
                                bytes_contain(place, "/cuda_runtime.h:");) {
        const char *name = plain_name(arena, arena_copy(arena, function.data, function.size));
        if (string_starts_with(name, "cuda"))
            json_put_text(call, "name", name);
    }
}

static void look_up(json_t *call, Box *box) {
    Arena *arena = box->arena;
    Strings argv = {0};
    strings_add_each(arena, &argv, "addr2line", "--functions", "--inlines", "--exe",
                     path_join(arena, sandbox_root(box->sandbox), "lent/program/program"),
                     (char *)NULL);
    size_t depth;
    const json_t *frame;
    json_array_foreach (json_object_get(call, "frames"), depth, frame)
        *VEC_ADD(arena, &argv) =
            arena_format(arena, "%llx", (unsigned long long)json_integer_value(frame));
    SCOPED(buf_dispose) Buf listing = {0};
    SCOPED(error_dispose) Error ignored = {0};
    if (depth && box_run_tool(&listing, box, &argv, &ignored))
        respell(call, arena, buf_bytes(&listing));
}

void observe_spelling(json_t *facts, Box *box) {
    size_t number, index, lookups = 0;
    json_t *rank, *event;
    json_array_foreach (json_object_get(facts, "ranks"), number, rank) {
        json_array_foreach (json_object_get(rank, "events"), index, event) {
            if (may_be_respelled(json_get_text(event, "name")) && lookups++ < MAX_LOOKUPS)
                look_up(event, box);
        }
    }
}
