#include "unsupported.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *prefix, *feature;
    const char *text; // of a header
} Family;

static const Family headers[] = {
    {"thrust/", NULL, "#include <pargrade/thrust.hpp>\n"},
    {"cub/", NULL, "#include <pargrade/cub.hpp>\n"},
    {"cooperative_groups/", NULL, "#include <pargrade/groups_collectives.hpp>\n"},
    {"cooperative_groups", NULL, "#include <pargrade/groups.hpp>\n"},
    {"nvtx3/nvToolsExt", NULL, "#include <pargrade/nvtx.h>\n"},
    {"nvToolsExt", NULL, "#include <pargrade/nvtx.h>\n"},
    {"nvtx3/", "NVTX's C++ API", "#include <pargrade/nvtx.h>\n"},
    {"mma.h", "tensor cores", "#include <cuda_fp16.h>\nnamespace nvcuda { namespace wmma {} }\n"},
    {"cuda/", "libcu++", "namespace cuda { namespace std {} }\n"},
    {"nv/", .feature = "libcu++"},
    {"cublas", .feature = "this part of cuBLAS"},
    {"curand", .feature = "this part of cuRAND"},
    {"cufft", .feature = "cuFFT"},
    {"cusparse", .feature = "cuSPARSE"},
    {"cusolver", .feature = "cuSOLVER"},
    {"cudnn", .feature = "cuDNN"},
    {"cutlass/", .feature = "CUTLASS"},
    {"npp", .feature = "NPP"},
    {"nvjpeg", .feature = "nvJPEG"},
    {"nvml.h", .feature = "NVML"},
    {"nvrtc.h", .feature = "NVRTC"},
    {"nvshmem", .feature = "NVSHMEM"},
    {"cupti", .feature = "CUPTI"},
    {"cuComplex.h", .feature = "cuComplex"},
    {"cuda_fp", .feature = "floats of 8 bits or fewer"},
    {"cuda_pipeline", .feature = "asynchronous pipelines"},
    {"cuda_awbarrier", .feature = "asynchronous barriers"},
    {"cuda_gl_interop.h", .feature = "graphics interoperability"},
    {"nccl_device", .feature = "NCCL's device API"},
};

// The rest of these headers only hold parts of cuda_runtime.h.
static const char parts_of_the_runtime[] =
    " builtin_ channel_ common_ crt/ cuda_device_ cuda_profiler_ cuda_runtime_ cuda_surface_"
    " cuda_texture_ device_ driver_ host_ library_ math_ sm_ surface_ texture_ vector_ ";

// Every name that starts so is taken for a real one.
static const Family libraries[] = {
    {"cublas", .feature = "cuBLAS"},     {"CUBLAS_", .feature = "cuBLAS"},
    {"curand", .feature = "cuRAND"},     {"CURAND_", .feature = "cuRAND"},
    {"cufft", .feature = "cuFFT"},       {"CUFFT_", .feature = "cuFFT"},
    {"cusparse", .feature = "cuSPARSE"}, {"CUSPARSE_", .feature = "cuSPARSE"},
    {"cusolver", .feature = "cuSOLVER"}, {"CUSOLVER_", .feature = "cuSOLVER"},
    {"cudnn", .feature = "cuDNN"},       {"CUDNN_", .feature = "cuDNN"},
    {"nvtx", .feature = "NVTX"},         {"NVTX_", .feature = "NVTX"},
    {"nvml", .feature = "NVML"},         {"NVML_", .feature = "NVML"},
    {"CUB_", .feature = "CUB"},          {"THRUST_", .feature = "Thrust"},
};

// How g++ names what is emulated only in part, and the headers that do that.
static const Family scopes[] = {
    {"thrust::", .feature = "Thrust"},
    {"'thrust'", .feature = "Thrust"},
    {"/pargrade/thrust", .feature = "Thrust"},
    {"cub::", .feature = "CUB"},
    {"'cub'", .feature = "CUB"},
    {"/pargrade/cub", .feature = "CUB"},
    {"cooperative_groups", .feature = "cooperative groups"},
    {"'cg'", .feature = "cooperative groups"},
    {"/pargrade/groups", .feature = "cooperative groups"},
    {"nvcuda", .feature = "tensor cores"},
    {"'cuda::", .feature = "libcu++"},
    {"of 'cuda'", .feature = "libcu++"},
    {"namespace 'cuda'", .feature = "libcu++"},
    {"pargrade_cuda::Half", .feature = "half precision"},
    {"curandState", .feature = "cuRAND"},
};

static const Family name_families[] = {
    {"tex", .feature = "textures"},
    {"cudaBindTexture", .feature = "textures"},
    {"surf", .feature = "surfaces"},
    {"cudaSurface", .feature = "surfaces"},
    {"cudaGraphics", .feature = "graphics interoperability"},
    {"cudaGraph", .feature = "CUDA graphs"},
    {"CU", .feature = "the driver API"},
};

static const Family *family_of(const char *name, const Family *families, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (string_starts_with(name, families[i].prefix))
            return &families[i];
    return NULL;
}

static bool is_part_of_the_runtime(const char *name) {
    for (const char *at = parts_of_the_runtime + 1; *at; at += strcspn(at, " ") + 1)
        if (!strncmp(name, at, strcspn(at, " ")))
            return true;
    return false;
}

const char *unsupported_header_text(const char *name) {
    const Family *family = family_of(name, headers, COUNT_OF(headers));
    return family && family->text ? family->text : "#include <cuda_runtime.h>\n";
}

const char *unsupported_header(const char *name) {
    const Family *family = family_of(name, headers, COUNT_OF(headers));
    return family ? family->feature : is_part_of_the_runtime(name) ? NULL : name;
}

const char *unsupported_open_namespace(const Tokens *tokens) {
    for (size_t i = 0; i < tokens->list.count; i++)
        if (token_at_is(tokens, i, "using") && token_at_is(tokens, i + 1, "namespace") &&
            token_among(tokens, i + 2, " thrust cub cooperative_groups cg ") &&
            !token_at(tokens, i)->in_system_header)
            return arena_format(tokens->arena, "namespace %s", token_at_text(tokens, i + 2));
    return NULL;
}

// The toolkit's inner headers, and those of libraries beside it, have no stand-in.
static const char *missing_header(Arena *arena, const char *line) {
    static const char opening[] = "fatal error: ";
    const char *name = strstr(line, opening);
    if (!name || !strstr(name, "No such file"))
        return NULL;
    name += strlen(opening);
    const Family *family = family_of(name, headers, COUNT_OF(headers));
    return !family           ? NULL
           : family->feature ? family->feature
                             : arena_copy(arena, name, strcspn(name, ":"));
}

static bool is_listed(Bytes names, const char *name) {
    for (Bytes line; bytes_next_line(&line, &names);)
        if (bytes_are(line, name))
            return true;
    return false;
}

// The name that the line says is unknown; or NULL.
static const char *missed_name(Arena *arena, const char *line) {
    static const char *const after[] = {"no member named '", "unknown type name '",
                                        "undefined reference to `", "declaration of '",
                                        "declaration of function '"};
    static const char *const before[] = {"' was not declared",
                                         "' has not been declared",
                                         "' does not name a",
                                         "' undeclared",
                                         "' is not a member",
                                         "' in namespace",
                                         "' has initializer but incomplete"};
    for (size_t i = 0; i < COUNT_OF(after); i++) {
        const char *name = strstr(line, after[i]);
        if (name && (i != 3 || strstr(line, "must be available")))
            return name += strlen(after[i]), arena_copy(arena, name, strcspn(name, "'"));
    }
    const char *end = NULL;
    for (size_t i = 0; i < COUNT_OF(before); i++) {
        const char *found = strstr(line, before[i]);
        end = found && (!end || found < end) ? found : end;
    }
    const char *name = end;
    while (name && name > line && !strchr("':", name[-1]))
        name--;
    return name ? arena_copy(arena, name, (size_t)(end - name)) : NULL;
}

static const char *scope_in(const char *line) {
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        if (strstr(line, scopes[i].prefix))
            return scopes[i].feature;
    return NULL;
}

static const char *feature_of_name(Arena *arena, const char *name, const char *line, Bytes names) {
    const Family *family = family_of(name, libraries, COUNT_OF(libraries));
    if (!family && is_listed(names, name) &&
        !(family = family_of(name, name_families, COUNT_OF(name_families))))
        return name;
    const char *feature = family ? family->feature : scope_in(line);
    return feature ? arena_format(arena, "%s (%s)", feature, name) : NULL;
}

static Gap gap_in(Arena *arena, char *line, Bytes names) {
    char *guess = strstr(line, "; did you mean");
    if (guess)
        *guess = '\0';
    const char *name = missed_name(arena, line), *error = strstr(line, "error: ");
    if (name && strstr(" thrust cub cg cooperative_groups ", arena_format(arena, " %s ", name)))
        return (Gap){0}; // an #include is missing
    if (name)
        return (Gap){feature_of_name(arena, name, line, names), name};
    if (strstr(line, "No such file"))
        return (Gap){missing_header(arena, line), NULL};
    const char *scope = error && !strstr(line, "cannot convert") ? scope_in(line) : NULL;
    return (Gap){scope ? arena_format(arena, "this use of %s (%.200s)", scope, error) : NULL, NULL};
}

Gaps unsupported_in_messages(Arena *arena, Bytes messages, Bytes names) {
    Gaps gaps = {0};
    for (Bytes line; gaps.count < 200 && bytes_next_line(&line, &messages);) {
        if (bytes_start_with(line, " ") || bytes_contain(line, ": note: ")) // source is indented
            continue;
        Gap gap = gap_in(arena, arena_copy(arena, line.data, line.size), names);
        if (gap.feature)
            *VEC_ADD(arena, &gaps) = gap;
    }
    return gaps;
}

// The list of names leaves out what this does not ask about.
static bool would_be_listed(const char *name, const char *line) {
    if (strstr(line, "is not a member of 'cub'"))
        return isupper((unsigned char)name[0]);
    if (strstr(line, "is not a member of 'thrust'") || strstr(line, "is not a member of 'cg'") ||
        strstr(line, "is not a member of 'cooperative_groups'"))
        return islower((unsigned char)name[0]);
    return (!strncasecmp(name, "cublas", 6) || !strncasecmp(name, "curand", 6)) &&
           strncasecmp(name, "cublaslt", 8) != 0 && !string_ends_with(name, "_64") &&
           !string_ends_with(name, "_v2");
}

bool unsupported_is_misspelt(Arena *arena, Bytes messages, Bytes names) {
    for (Bytes line; bytes_next_line(&line, &messages);) {
        if (bytes_start_with(line, " ") || !bytes_contain(line, ": error: "))
            continue;
        const char *text = arena_copy(arena, line.data, line.size),
                   *name = missed_name(arena, text);
        if (name && would_be_listed(name, text) && !is_listed(names, name))
            return true;
    }
    return false;
}

// The "{" of the innermost block of statements around `index`; or SIZE_MAX.
static size_t block_around(const Tokens *tokens, size_t index) {
    for (; index < tokens->list.count; index--) {
        if (token_at_nesting(tokens, index) < 0)
            index = tokens_opener(tokens, index);
        else if (token_at_is(tokens, index, "{") &&
                 token_among(tokens, index - 1, " ) else do try const noexcept override "))
            return index;
        if (index == SIZE_MAX)
            break;
    }
    return SIZE_MAX;
}

// Gives the block's "}".
static size_t defer_block(Tokens *tokens, size_t open, const char *feature) {
    size_t close = tokens_closer(tokens, open);
    bool cases = token_at_is(tokens, open - 1, ")") &&
                 token_at_is(tokens, tokens_opener(tokens, open - 1) - 1, "switch");
    tokens_erase(tokens, open + 1, close);
    token_replace(tokens, open,
                  arena_format(tokens->arena, "{ %spargrade_cuda_unsupported(\"%s\");",
                               cases ? "default: " : "", feature));
    return close;
}

bool unsupported_defer(Tokens *tokens, const Gaps *gaps) {
    bool deferred = false;
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (token_at(tokens, i)->in_system_header || !token_is_word(tokens, i))
            continue;
        VEC_EACH (gap, gaps) {
            size_t open =
                gap->name && token_at_is(tokens, i, gap->name) ? block_around(tokens, i) : SIZE_MAX;
            if (open == SIZE_MAX)
                continue;
            i = defer_block(tokens, open, gap->feature);
            deferred = true;
        }
    }
    return deferred;
}
