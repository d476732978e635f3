#include "splice/names.h"

#include "base/lexer.h"
#include "base/path.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>

static Strings steps_of(Arena *arena, const char *path) {
    Strings all = {0}, steps = {0};
    strings_split(arena, &all, path, "/");
    VEC_EACH (step, &all)
        if (!string_equal(*step, "."))
            *VEC_ADD(arena, &steps) = *step;
    return steps;
}

static const char *joined(Arena *arena, const char *prefix, const Strings *steps) {
    Buf path = {0};
    buf_add_text(&path, prefix);
    strings_join(&path, steps, "/");
    return buf_finish(&path, arena);
}

const char *path_follow(Arena *arena, const char *folder, const char *path) {
    if (path[0] == '/')
        return NULL;
    SCOPED(arena_dispose) Arena scratch = {0};
    Strings steps = steps_of(&scratch, path_join(&scratch, folder, path)), kept = {0};
    VEC_EACH (step, &steps) {
        if (!string_equal(*step, ".."))
            *VEC_ADD(&scratch, &kept) = *step;
        else if (kept.count)
            kept.count--;
        else
            return NULL;
    }
    return joined(arena, "", &kept);
}

const char *path_from(Arena *arena, const char *folder, const char *path) {
    const char *up = "";
    for (; !path_is_within(path, folder); folder = path_folder(arena, folder))
        up = arena_format(arena, "../%s", up);
    const char *rest = path + strlen(folder);
    return arena_format(arena, "%s%s", up, rest + (*rest == '/'));
}

const char *path_tidy(Arena *arena, const char *path) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Strings steps = steps_of(&scratch, path);
    return joined(arena, path[0] == '/' ? "/" : "", &steps);
}

bool path_is_within(const char *path, const char *folder) {
    return !folder[0] || path_is_under(path, folder);
}

static char *composed(const char *name) {
    return g_str_is_ascii(name) ? NULL : g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
}

int compare_names(const char *left, const char *right) {
    g_autofree char *first = composed(left);
    g_autofree char *second = composed(right);
    return strcasecmp(first ? first : left, second ? second : right);
}

bool path_ends_with(const char *path, const char *tail) {
    const char *start = path_name(path);
    for (const char *at = tail; start > path && (at = strchr(at, '/')); at++)
        for (start--; start > path && start[-1] != '/';)
            start--;
    return compare_names(start, tail) == 0;
}

const char *letters_of(Arena *arena, const char *path) {
    char *letters = arena_strdup(arena, path), *end = letters;
    for (const char *at = path; *at; at++) {
        bool pads =
            *at == '0' && g_ascii_isdigit(at[1]) && (end == letters || !g_ascii_isdigit(end[-1]));
        if (!strchr(" -_.", *at) && !pads)
            *end++ = g_ascii_tolower(*at);
    }
    *end = '\0';
    return letters;
}

const char *stem_letters(Arena *arena, const char *path) {
    const char *name = path_name(path);
    return letters_of(arena, arena_copy(arena, name, strcspn(name, ".(")));
}

// hw10 does not hold hw1, and a stem of a letter or two is in too many names.
static bool holds_stem(const char *name, const char *stem) {
    size_t length = strlen(stem);
    const char *at = length > 2 ? strstr(name, stem) : NULL;
    return string_equal(name, stem) ||
           (at && !(g_ascii_isdigit(stem[length - 1]) && g_ascii_isdigit(at[length])));
}

bool resembles_answer(const Task *task, const SubmitFile *submit, const char *path) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const char *name = stem_letters(&scratch, path);
    return holds_stem(name, stem_letters(&scratch, submit->name)) ||
           (submit == task->submit.items &&
            (holds_stem(name, letters_of(&scratch, task->name)) ||
             (task->starter && holds_stem(name, stem_letters(&scratch, task->starter->path)))));
}

static bool is_among_ignoring_case(const char *word, const char *lower_case_list) {
    SCOPED(string_dispose) char *lower = xstrdup(word);
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return word_is_among(bytes_of(lower), lower_case_list);
}

bool has_extension(const char *path, const char *lower_case_list) {
    return is_among_ignoring_case(path_extension(path), lower_case_list);
}

bool is_header(const char *path) {
    return has_extension(path, ".h .hh .hpp .hxx .h++ .cuh .inc .inl .tpp .ipp .tcc");
}

bool is_c_family(const char *path) {
    return is_header(path) || has_extension(path, ".c .cc .cpp .cxx .c++ .cp .cu .hip");
}

bool is_standard_header(const char *name) {
    static const char names[] =
        "assert.h complex.h ctype.h dirent.h errno.h fcntl.h features.h fenv.h float.h getopt.h "
        "immintrin.h inttypes.h limits.h locale.h malloc.h math.h memory.h pthread.h sched.h "
        "semaphore.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h "
        "stdint.h stdio.h stdlib.h string.h strings.h tgmath.h threads.h time.h unistd.h wchar.h "
        "mpi.h omp.h nccl.h cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h";
    // Those of C++ have no extension.
    return word_is_among(bytes_of(name), names) || !strchr(name, '.') ||
           string_starts_with(name, "sys/") || string_starts_with(name, "bits/");
}

bool is_archive(const char *path) {
    return has_extension(path, ".zip .tar .tgz .gz .bz2 .xz .zst .7z .rar");
}

bool is_makefile(const char *path) {
    return is_among_ignoring_case(path_name(path), "makefile gnumakefile");
}

bool is_build_file(const char *path) {
    return is_makefile(path) || has_extension(path, ".mk .cmake .d .ninja") ||
           is_among_ignoring_case(path_name(path), "cmakelists.txt cmakecache.txt "
                                                   "cmakepresets.json cmakeuserpresets.json");
}

bool is_build_product(const char *path) {
    return has_extension(path, ".o .obj .a .so .dylib .dll .exe .lib .gch .pch .gcm .pdb .d .cubin "
                               ".fatbin .class .pyc .gcda .gcno .swp") ||
           strstr(path, ".gch/") ||
           is_among_ignoring_case(path_name(path),
                                  "a.out cmakecache.txt cmake_install.cmake .ds_store thumbs.db");
}

bool is_documentation(const char *path) {
    const char *name = path_name(path);
    return has_extension(path, ".md .markdown .rst .pdf .doc .docx .odt .rtf .tex .bib .html .png "
                               ".jpg .jpeg .gif .svg .pptx .xlsx") ||
           (strncasecmp(name, "readme", strlen("readme")) == 0 && !is_c_family(name)) ||
           is_among_ignoring_case(name, "license license.txt authors report.txt notes.txt "
                                        ".gitignore .gitattributes");
}

bool is_clutter(Arena *arena, const char *path) {
    Strings folders = steps_of(arena, path_folder(arena, path));
    VEC_EACH (folder, &folders)
        if ((*folder)[0] == '.' || string_starts_with(*folder, "cmake-build-") ||
            string_ends_with(*folder, ".dSYM") ||
            is_among_ignoring_case(*folder, "__macosx __pycache__ $recycle.bin node_modules "
                                            "cmakefiles build"))
            return true;
    return string_starts_with(path_name(path), "._");
}
