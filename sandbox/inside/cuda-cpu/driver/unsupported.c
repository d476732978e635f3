#include "unsupported.h"

#include <string.h>

typedef struct {
    const char *prefix, *feature;
} Family;

static const Family headers[] = {
    {"thrust/", "Thrust"},
    {"cub/", "CUB"},
    {"cuda/", "libcu++"},
    {"nv/target", "libcu++"},
    {"cublas", "cuBLAS"},
    {"curand", "cuRAND"},
    {"cufft", "cuFFT"},
    {"cusparse", "cuSPARSE"},
    {"cusolver", "cuSOLVER"},
    {"cudnn", "cuDNN"},
    {"cutlass/", "CUTLASS"},
    {"npp", "NPP"},
    {"nvtx3/", "NVTX"},
    {"nvToolsExt", "NVTX"},
    {"nvml.h", "NVML"},
    {"nvrtc.h", "NVRTC"},
    {"cupti", "CUPTI"},
    {"cuComplex.h", "cuComplex"},
    {"cooperative_groups", "cooperative groups"},
    {"cuda_fp", "half-precision types"},
    {"cuda_bf16", "half-precision types"},
    {"mma.h", "tensor cores"},
    {"cuda_pipeline", "asynchronous pipelines"},
    {"cuda_awbarrier", "asynchronous barriers"},
    {"cuda_gl_interop.h", "graphics interoperability"},
    {"cuda_occupancy.h", "cuda_occupancy.h"},
    {"nccl_device", "NCCL's device API"},
    {"texture_types.h", "textures"},
    {"texture_fetch_functions.h", "textures"},
    {"texture_indirect_functions.h", "textures"},
    {"cuda_texture_types.h", "textures"},
    {"channel_descriptor.h", "textures"},
    {"surface_types.h", "surfaces"},
};

static const Family name_families[] = {
    {"tex", "textures"},
    {"cudaTexture", "textures"},
    {"cudaCreateTexture", "textures"},
    {"cudaBindTexture", "textures"},
    {"cudaArray", "textures"},
    {"cudaChannel", "textures"},
    {"cudaResource", "textures"},
    {"surf", "surfaces"},
    {"cudaSurface", "surfaces"},
    {"cudaGraphics", "graphics interoperability"},
    {"cudaGraph", "CUDA graphs"},
    {"cudaStreamBeginCapture", "CUDA graphs"},
    {"cudaLaunchCooperative", "grid-wide sync"},
    {"CU", "the driver API"},
};

static const char *family_of(const char *name, const Family *families, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (string_starts_with(name, families[i].prefix))
            return families[i].feature;
    return NULL;
}

const char *unsupported_header(const char *name) {
    return family_of(name, headers, COUNT_OF(headers));
}

static const char *missing_header(const char *line) {
    static const char opening[] = "fatal error: ";
    const char *name = strstr(line, opening);
    return name && strstr(name, "No such file") ? unsupported_header(name + strlen(opening)) : NULL;
}

static bool is_listed(Bytes names, Bytes name) {
    for (Bytes line; bytes_next_line(&line, &names);)
        if (bytes_equal(line, name))
            return true;
    return false;
}

static bool complains_of_a_name(const char *line) {
    static const char *const complaints[] = {
        "was not declared", "has not been declared", "does not name a type", "no member named",
        "undeclared",       "unknown type name",     "undefined reference",  "must be available"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        if (strstr(line, complaints[i]))
            return true;
    return false;
}

static const char *missing_name(Arena *arena, const char *line, Bytes names) {
    if (!complains_of_a_name(line))
        return NULL;
    for (const char *quote = line; (quote = strpbrk(quote, "'`")); quote++) {
        Bytes name = {quote + 1, strcspn(quote + 1, "'")};
        if (!name.size || !is_listed(names, name))
            continue;
        const char *text = arena_copy(arena, name.data, name.size);
        const char *family = family_of(text, name_families, COUNT_OF(name_families));
        return family ? arena_format(arena, "%s (%s)", family, text) : text;
    }
    return NULL;
}

const char *unsupported_in_messages(Arena *arena, Bytes messages, Bytes names) {
    const char *feature = NULL;
    for (Bytes bytes; !feature && bytes_next_line(&bytes, &messages);) {
        const char *line = arena_copy(arena, bytes.data, bytes.size);
        if (line[0] != ' ' && !(feature = missing_header(line))) // quoted source is indented
            feature = missing_name(arena, line, names);
    }
    return feature;
}
