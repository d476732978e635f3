#include "author/sketch.h"

#include "author/words.h"
#include "base/lexer.h"
#include "base/text.h"
#include "base/units.h"

#include <ctype.h>

enum { MAX_COUNT = 4096 };

static const struct {
    const char *name, *extension, *other_extensions;
} LANGUAGES[] = {{"c", ".c", ".c"}, {"c++", ".cpp", ".cc .cxx .c++"}, {"cuda", ".cu", ".cu"}};

bool counts_parse(Strings *out, Arena *arena, const char *option, const char *text, Error *error) {
    Strings pieces = {0};
    strings_split(arena, &pieces, text, ", []");
    bool valid = pieces.count;
    VEC_EACH (piece, &pieces) {
        int64_t count = 0;
        valid = valid && parse_integer(&count, *piece) && count >= 1 && count <= MAX_COUNT;
        *VEC_ADD(arena, out) = arena_format(arena, "%d", (int)count);
    }
    return valid || fail_input(error, "%s takes numbers from 1 to %d, such as 2,4; not \"%s\"",
                               option, MAX_COUNT, text_shown(arena, text));
}

void counts_write(Buf *out, const char *key, const Strings *counts) {
    if (!counts->count)
        return;
    buf_format(out, "  %s: %s", key, counts->count > 1 ? "[" : "");
    strings_join(out, counts, ", ");
    buf_add_text(out, counts->count > 1 ? "]\n" : "\n");
}

static void study_header(Sketch *sketch, Bytes name) {
    sketch->mpi |= bytes_are(name, "mpi.h");
    sketch->nccl |= bytes_are(name, "nccl.h");
    sketch->looks_like_cuda |= bytes_start_with(name, "cuda") || sketch->nccl;
    sketch->looks_like_cpp |= !bytes_contain(name, ".") || bytes_contain(name, ".hpp");
}

static void study_word(Sketch *sketch, const Token *word, const Token *before) {
    sketch->mpi |= token_is_among(word, "MPI_Init MPI_Init_thread MPI_COMM_WORLD");
    sketch->openmp |= token_is(word, "omp") && token_is(before, "pragma");
    sketch->looks_like_cuda |= token_is_among(word, "__global__ __device__ cudaMalloc cudaMemcpy");
    sketch->looks_like_cpp |=
        token_is_among(word, "namespace typename nullptr constexpr") || token_is(before, "::");
}

void sketch_study(Sketch *sketch, const char *code) {
    SCOPED(arena_dispose) Arena arena = {0};
    Lexer lexer = lexer_start(&arena, bytes_of(code));
    bool can_do_without = false; // code that asks for _OPENMP includes omp.h only if it is on
    for (Token token, before = {.text = bytes_of("")}; lexer_next(&token, &lexer); before = token) {
        can_do_without |= token_is(&token, "_OPENMP");
        if (token.kind == TOKEN_HEADER) {
            study_header(sketch, token_inside(&token));
            sketch->openmp |= bytes_are(token_inside(&token), "omp.h") && !can_do_without;
        } else if (token.kind == TOKEN_WORD) {
            study_word(sketch, &token, &before);
        }
    }
}

const char *language_of_extension(const char *written) {
    SCOPED(string_dispose) char *extension = xstrdup(written);
    for (char *at = extension; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++)
        if (string_equal(extension, LANGUAGES[i].extension) ||
            is_among(extension, LANGUAGES[i].other_extensions))
            return LANGUAGES[i].name;
    return NULL;
}

const char *sketch_file(Arena *arena, const Sketch *sketch, const char *stem) {
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++)
        if (string_equal(sketch->language, LANGUAGES[i].name))
            return arena_format(arena, "%s%s", stem, LANGUAGES[i].extension);
    return NULL;
}

static void add_source(Buf *yaml, Draft *draft, const Sketch *sketch, const char *key,
                       const char *text) {
    const char *name = sketch_file(draft->arena, sketch, key);
    if (!text || is_blank(text))
        return;
    buf_format(yaml, "%s: %s\n", key, name);
    draft_put(draft, "scaffolds", name, bytes_of(text));
}

static void add_list(Buf *yaml, Arena *arena, const char *key, const Strings *items) {
    for (size_t i = 0; i < items->count; i++)
        buf_format(yaml, "%s%s%s", i ? ", " : arena_format(arena, "%s: [", key),
                   yaml_scalar(arena, items->items[i]), i + 1 == items->count ? "]\n" : "");
}

static void add_statement(Draft *draft, const Sketch *sketch) {
    Arena *arena = draft->arena;
    const char *answer = sketch_file(arena, sketch, "answer");
    const char *text = arena_format(
        arena, "# %s\n\n%s%sComplete the starter in `%s`. To try it:\n\n    pargrade test %s %s\n",
        sketch->title, sketch->statement, sketch->statement[0] ? "\n" : "", answer, draft->task,
        answer);
    draft_put(draft, "scaffolds", "README.md", bytes_of(text));
}

void sketch_write(Draft *draft, const Sketch *sketch) {
    Arena *arena = draft->arena;
    SCOPED(buf_dispose) Buf yaml = {0};
    Strings uses = {0};
    strings_split(arena, &uses,
                  arena_format(arena, "%s %s %s", sketch->mpi ? "mpi" : "",
                               sketch->openmp ? "openmp" : "", sketch->nccl ? "nccl" : ""),
                  " ");
    buf_format(&yaml, "title: %s\nlanguage: %s\n", yaml_scalar(arena, sketch->title),
               sketch->language);
    add_list(&yaml, arena, "uses", &uses);
    add_source(&yaml, draft, sketch, "head", sketch->head);
    add_source(&yaml, draft, sketch, "foot", sketch->foot);
    buf_format(&yaml, "submit: %s\n", sketch_file(arena, sketch, "answer"));
    add_source(&yaml, draft, sketch, "starter", sketch->starter);
    add_list(&yaml, arena, "supplied", &sketch->supplied);
    if (sketch->timeout)
        buf_format(&yaml, "timeout: %s\n", sketch->timeout);
    if (string_equal(sketch->language, "cuda"))
        buf_add_text(&yaml, "memory: 2GiB\n");
    draft_put(draft, "scaffolds", "task.yaml", buf_bytes(&yaml));
    add_statement(draft, sketch);
}
