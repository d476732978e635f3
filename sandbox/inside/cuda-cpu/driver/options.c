#include "options.h"

#include "base/fs.h"
#include "base/path.h"

#include <string.h>

typedef struct {
    Options *options;
    Arena *arena;
} Reader;

typedef enum {
    IGNORE,
    SET_GOAL,
    OUTPUT,
    LANGUAGE,
    STANDARD,
    PREPROCESSOR,
    LINKER,
    LIBRARY,
    HOST_FLAGS,
    LINKER_FLAGS,
    OPTIMIZE,
    RELAX,
    HOST_COMPILER,
    UNSUPPORTED
} Action;

typedef struct {
    const char *names; // between spaces
    bool takes_value;
    Action action;
    const char *flag; // what g++ calls it
    Goal goal;
} Rule;

static const Rule rules[] = {
    {" -c --compile -dc --device-c -dw --device-w ", false, SET_GOAL, .goal = GOAL_OBJECTS},
    {" -E --preprocess ", false, SET_GOAL, .goal = GOAL_PREPROCESSED},
    {" -lib --lib ", false, SET_GOAL, .goal = GOAL_ARCHIVE},
    {" -dlink --device-link ", false, SET_GOAL, .goal = GOAL_DEVICE_LINK},
    {" -V --version ", false, SET_GOAL, .goal = GOAL_VERSION},
    {" -ptx --ptx -cubin --cubin -fatbin --fatbin -cuda --cuda -shared --shared -run --run -M -MM ",
     false, .action = UNSUPPORTED},
    {" -optf --options-file ", true, .action = UNSUPPORTED},
    {" -lineinfo --generate-line-info -G --device-debug -g --debug -m64 --m64 -link --link"
     " -extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda"
     " -use_fast_math --use_fast_math"
     " -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -res-usage --resource-usage"
     " -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -restrict --restrict"
     " -allow-unsupported-compiler --allow-unsupported-compiler -keep --keep -v --verbose -dlto"
     " -no-compress --no-compress -src-in-ptx --source-in-ptx --disable-warnings -Werror ",
     false, .action = IGNORE},
    {" -arch --gpu-architecture -code --gpu-code -gencode --generate-code -ccbin --compiler-bindir"
     " -rdc --relocatable-device-code -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xcudafe"
     " -Xfatbin -maxrregcount --maxrregcount -cudart --cudart -default-stream --default-stream"
     " -fmad --fmad -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt --Werror -t --threads"
     " -diag-suppress --diag-suppress --machine -dopt --dopt ",
     true, .action = IGNORE},
    {" -expt-relaxed-constexpr --expt-relaxed-constexpr ", false, .action = RELAX},
    {" --as ", true, .action = HOST_COMPILER},
    {" -o --output-file ", true, .action = OUTPUT},
    {" -x --x ", true, .action = LANGUAGE},
    {" -std --std ", true, .action = STANDARD},
    {" --optimize ", true, .action = OPTIMIZE},
    {" -I --include-path ", true, PREPROCESSOR, .flag = "-I"},
    {" -isystem --system-include ", true, PREPROCESSOR, .flag = "-isystem"},
    {" -iquote ", true, PREPROCESSOR, .flag = "-iquote"},
    {" -include --pre-include ", true, PREPROCESSOR, .flag = "-include"},
    {" -D --define-macro ", true, PREPROCESSOR, .flag = "-D"},
    {" -U --undefine-macro ", true, PREPROCESSOR, .flag = "-U"},
    {" -MF --dependency-output ", true, PREPROCESSOR, .flag = "-MF"},
    {" -MT --dependency-target-name ", true, PREPROCESSOR, .flag = "-MT"},
    {" -Xcompiler --compiler-options ", true, .action = HOST_FLAGS},
    {" -Xlinker --linker-options ", true, .action = LINKER_FLAGS},
    {" -L --library-path ", true, LINKER, .flag = "-L"},
    {" -l --library ", true, .action = LIBRARY},
};

// The runtime stands in for some. A program that uses the others is stopped at their names.
static const char cuda_libraries[] =
    " cudart cudart_static cudadevrt cuda culibos nccl nccl_static :libnccl.so.2 cublas "
    "cublas_static"
    " cublasLt curand curand_static cufft cusparse cusolver cudnn nvToolsExt nvidia-ml nvrtc ";

static bool is_listed(const char *list, const char *word, size_t size) {
    for (const char *at = list; (at = strchr(at, ' ')); at++)
        if (strncmp(at + 1, word, size) == 0 && at[1 + size] == ' ')
            return true;
    return false;
}

static const Rule *find_rule(const char *name, size_t size, bool takes_value) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].takes_value == takes_value && is_listed(rules[i].names, name, size))
            return &rules[i];
    return NULL;
}

// `value` is set when it is part of the argument: -arch=sm_80, -Ifolder.
static const Rule *match(const char **value, const char *argument) {
    size_t size = strlen(argument), name = strcspn(argument, "=");
    const Rule *rule = find_rule(argument, size, false);
    if (rule)
        return rule;
    if ((rule = find_rule(argument, name, true)))
        *value = name < size ? argument + name + 1 : NULL;
    else if (size > 2 && strchr("IDULlox", argument[1]) && (rule = find_rule(argument, 2, true)))
        *value = argument + 2;
    return rule;
}

static void add_input(Reader *reader, InputKind kind, const char *text) {
    *VEC_ADD(reader->arena, &reader->options->inputs) = (Input){kind, text};
}

static void add_host_flag(Reader *reader, const char *flag) {
    Options *options = reader->options;
    if (string_starts_with(flag, "-fsanitize=") && !string_equal(flag, "-fsanitize=undefined"))
        options->unsupported = flag;
    else if (string_starts_with(flag, "-std="))
        *(strstr(flag, "++") ? &options->cxx_standard : &options->c_standard) = flag;
    else if (string_starts_with(flag, "-Wl,") || string_starts_with(flag, "-l"))
        add_input(reader, INPUT_LINKED, flag);
    else if (string_starts_with(flag, "-M"))
        strings_add(reader->arena, &options->preprocessor, flag);
    else
        strings_add(reader->arena, &options->compiler, flag);
    if (string_equal(flag, "-MD") || string_equal(flag, "-M")) // stand-in headers do not last
        strings_add(reader->arena, &options->preprocessor, "-MP");
    options->lists_dependencies |= string_equal(flag, "-MD") || string_equal(flag, "-MMD");
}

static void apply_to_piece(Reader *reader, const Rule *rule, const char *piece) {
    Arena *arena = reader->arena;
    if (rule->action == HOST_FLAGS)
        add_host_flag(reader, piece);
    else if (rule->action == LINKER_FLAGS)
        add_input(reader, INPUT_LINKED, arena_format(arena, "-Wl,%s", piece));
    else if (is_listed(cuda_libraries, piece, strlen(piece)))
        reader->options->names_cuda_library = true;
    else
        add_input(reader, INPUT_LINKED, arena_format(arena, "-l%s", piece));
}

// Its headers do not go with the emulator's.
static bool is_real_toolkit(Arena *arena, const char *folder) {
    return fs_is_file(path_join(arena, folder, "crt/host_config.h")) ||
           fs_is_file(path_join(arena, folder, "../crt/host_config.h"));
}

static void apply(Reader *reader, const Rule *rule, const char *argument, const char *value) {
    Options *options = reader->options;
    Arena *arena = reader->arena;
    Strings pieces = {0};
    switch (rule->action) {
    case IGNORE:
        break;
    case SET_GOAL:
        if (options->goal != GOAL_PREPROCESSED)
            options->goal = rule->goal;
        break;
    case UNSUPPORTED:
        if (options->host_compiler)
            add_host_flag(reader, argument);
        else
            options->unsupported = argument;
        break;
    case HOST_COMPILER:
        options->host_compiler = value;
        break;
    case RELAX:
        options->relaxed_constexpr = true;
        break;
    case OUTPUT:
        options->output = value;
        break;
    case LANGUAGE:
        options->language = value;
        break;
    case STANDARD:
    case OPTIMIZE:
        add_host_flag(
            reader, arena_format(arena, "%s%s", rule->action == STANDARD ? "-std=" : "-O", value));
        break;
    case PREPROCESSOR:
        if (!is_real_toolkit(arena, value))
            strings_add_each(arena, &options->preprocessor, rule->flag, value, (char *)NULL);
        break;
    case LINKER:
        add_input(reader, INPUT_LINKED, arena_format(arena, "%s%s", rule->flag, value));
        break;
    default:
        strings_split(arena, &pieces, value, string_starts_with(value, "-Wl,") ? " " : ", ");
        VEC_EACH (piece, &pieces)
            apply_to_piece(reader, rule, *piece);
    }
}

// `rule` is NULL for an option of the host's compiler.
static void keep_for_nvcc(Reader *reader, const Rule *rule, const char *const *first,
                          const char *const *last) {
    Strings *kept = &reader->options->for_nvcc;
    if (!rule && strchr("fmp", (*first)[1]))
        strings_add_each(reader->arena, kept, "-Xcompiler", *first, (char *)NULL);
    else if (rule && rule->action == PREPROCESSOR && string_equal(rule->flag, "-iquote"))
        strings_add_each(reader->arena, kept, "-I", *last, (char *)NULL);
    else if (rule &&
             (rule->action == STANDARD || rule->action == HOST_FLAGS || rule->action == RELAX ||
              (rule->action == PREPROCESSOR && rule->flag[1] != 'M')))
        strings_add_each(reader->arena, kept, *first, last == first ? NULL : *last, (char *)NULL);
}

static InputKind kind_of(const char *path, const char *language) {
    const char *extension = path_extension(path);
    if (path[0] == '-' || is_listed(" .o .a .so ", extension, strlen(extension)))
        return INPUT_LINKED;
    const char *name = language ? language : extension + (extension[0] == '.');
    if (string_equal(name, "cu"))
        return INPUT_CUDA;
    if (string_equal(name, "c"))
        return INPUT_C;
    return is_listed(" c++ cpp cc cxx C ", name, strlen(name)) ? INPUT_CXX : INPUT_LINKED;
}

bool options_read(Options *out, Arena *arena, const char *const *arguments, Error *error) {
    *out = (Options){0};
    Reader reader = {out, arena};
    for (const char *const *at = arguments; *at; at++) {
        const char *const *first = at, *argument = *at, *value = NULL;
        const Rule *rule = argument[0] == '-' ? match(&value, argument) : NULL;
        if (rule && rule->takes_value && !value && !(value = *++at))
            return fail_input(error, "%s needs a value", argument);
        if (argument[0] == '-')
            keep_for_nvcc(&reader, rule, first, at);
        if (rule)
            apply(&reader, rule, argument, value ? value : "");
        else if (argument[0] == '-')
            add_host_flag(&reader, argument);
        else if (!string_equal(argument, "all-warnings")) // the value of -Werror
            add_input(&reader, INPUT_LINKED, argument);
    }
    // As with nvcc, -x holds for the files before it too.
    VEC_EACH (input, &out->inputs)
        input->kind = kind_of(input->text, out->language);
    if (!out->inputs.count && out->goal != GOAL_VERSION && !out->host_compiler)
        return fail_input(error, "no input files; call it as you would call nvcc");
    return true;
}
