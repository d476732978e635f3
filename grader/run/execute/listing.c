#include "execute/listing.h"

#include "base/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { MATHS_WORK = 40, HELPER_WORK = 20, LINE_MAX_SIZE = 256 };

static const char MATHS[] =
    "sin cos sincos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh "
    "exp exp2 exp10 expm1 log log2 log10 log1p pow cbrt hypot erf erfc tgamma "
    "lgamma fmod remainder cabs cexp clog cpow csqrt";
static const char HELPERS[] =
    "rand rand_r random drand48 erand48 lrand48 nrand48 malloc calloc "
    "realloc free _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv strlen strcmp strncmp "
    "memcmp memchr strchr strstr";
static const char CALLS[] = "call callq bl blr", ENDS[] = "jmp jmpq ret retq ud2 b br";
static const char LOADS[] = "mov movq movl movb movw movzbl movzwl movsbl movswl movslq ldr ldrb "
                            "ldrh ldar ldarb ldarh";
static const char COMPARES[] =
    "cmp cmpq cmpl cmpw cmpb test testq testl testw testb tst pause yield mfence dmb";

static bool is_among(const char *words, const char *word, size_t length) {
    return word_is_among((Bytes){word, length}, words);
}

static uint16_t work_of_call(const char *callee) {
    size_t length = strcspn(callee, "@>");
    bool has_suffix = length && strchr("fl", callee[length - 1]);
    if (is_among(MATHS, callee, length) || (has_suffix && is_among(MATHS, callee, length - 1)))
        return MATHS_WORK;
    return is_among(HELPERS, callee, length) ? HELPER_WORK : 1;
}

static bool is_output(const char *callee) {
    static const char *const parts[] = {"print", "put",    "write",  "MPI_",
                                        "_ZNSo", "_ZStls", "ostream"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(callee, parts[i]))
            return strstr(callee, "@plt") != NULL;
    return false;
}

static void read_call(Instruction *out, const char *operands) {
    const char *name = strchr(operands, '<');
    name = name ? name + 1 : "";
    bool is_hook = string_starts_with(name, "__sanitizer_cov_trace_pc");
    out->kind = is_hook ? INSTRUCTION_HOOK : INSTRUCTION_CALL;
    out->work = is_hook ? 0 : work_of_call(name);
    out->is_output = is_output(name);
    out->is_atomic =
        string_starts_with(name, "__aarch64_") || string_starts_with(name, "__atomic_");
}

// The hook leaves only some registers as they were. A load into any other is forgotten by the next
// round, so it cannot walk along a list.
static bool loads_scratch_register(const char *operands) {
    const char *end = operands + strcspn(operands, " "), *last = end;
    while (last > operands && last[-1] != ',')
        last--;
    if (*last == '%')
        return is_among("%rax %eax %al %rcx %ecx %cl %rdx %edx %dl %rsi %esi %rdi %edi", last,
                        (size_t)(end - last));
    return strchr("wx", operands[0]) && operands[0] && operands[1] && operands[2] == ',';
}

// "1da0 <f+0x10>", or on aarch64 "w0, 1da0 <f+0x10>".
static uint32_t target_of(const char *operands) {
    const char *start = strstr(operands, " <");
    while (start && start > operands && start[-1] != ' ')
        start--;
    return start ? (uint32_t)strtoul(start, NULL, 16) : 0;
}

static bool is_branch(const char *name, size_t length) {
    return name[0] == 'j' || string_starts_with(name, "b.") ||
           is_among("cbz cbnz tbz tbnz", name, length);
}

static uint8_t register_number(const char *name) {
    static const char *const names[] = {REGISTER_NAMES};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (name[0] == '%' && string_starts_with(name + 1, names[i]))
            return (uint8_t)(i + 1);
    return 0;
}

// "movsd %xmm0,0x8(%rbx,%r12,8)"
static void read_store(CodeStore *out, const char *text) {
    static const char *const writers[] = {"mov", "vmov", "add", "sub", "inc",
                                          "dec", "and",  "or",  "xor"};
    const char *open = strchr(text, '('), *start = open;
    bool writes = false;
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        writes = writes || string_starts_with(text, writers[i]);
    if (!writes || !string_ends_with(text, ")") || !open || strchr(text, ':') ||
        strstr(open, "%rbp") || strstr(open, "%rsp"))
        return;
    while (start > text && !strchr(", ", start[-1]))
        start--;
    const char *index = strchr(open, ','), *scale = strrchr(open, ',');
    *out = (CodeStore){.offset = (int32_t)strtol(start, NULL, 16),
                       .base = register_number(open + 1),
                       .index = index ? register_number(index + 1) : 0,
                       .scale = scale ? (uint16_t)strtoul(scale + 1, NULL, 10) : 0};
}

static void read_operation(Instruction *out, const char *text) {
    size_t length = strcspn(text, " \t");
    const char *operands = text + length + strspn(text + length, " \t");
    bool is_fence = string_starts_with(text, "lock or") && string_ends_with(text, "(%rsp)");
    bool is_swap = string_starts_with(text, "xchg") && strchr(operands, '(');
    if (is_among("bnd notrack repz data16 cs addr32", text, length) && *operands)
        read_operation(out, operands);
    else if (string_starts_with(text, "nop") || string_equal(operands, "%ax,%ax"))
        *out = (Instruction){.address = out->address, .kind = INSTRUCTION_PADDING};
    else if (is_among(CALLS, text, length))
        read_call(out, operands);
    else if (is_among(ENDS, text, length) || is_branch(text, length)) {
        out->kind = is_among(ENDS, text, length) ? INSTRUCTION_END : INSTRUCTION_BRANCH;
        out->target = target_of(operands);
    } else if (is_swap || (is_among("lock", text, length) && !is_fence)) {
        out->is_atomic = true;
        out->kind =
            is_swap || string_starts_with(operands, "cmpxchg") ? INSTRUCTION_LOOK : out->kind;
    } else if (is_fence || is_among(COMPARES, text, length) ||
               (is_among(LOADS, text, length) && loads_scratch_register(operands)))
        out->kind = INSTRUCTION_LOOK;
}

// "    1da5:\tmov    0x3431(%rip),%eax"
static bool read_instruction(Instruction *out, Bytes line) {
    char text[LINE_MAX_SIZE] = {0}, *end;
    memcpy(text, line.data, line.size < sizeof text ? line.size : sizeof text - 1);
    unsigned long long address = strtoull(text, &end, 16);
    if (end == text || address > INT32_MAX || !string_starts_with(end, ":\t"))
        return false;
    *out = (Instruction){.address = (uint32_t)address, .work = 1};
    read_operation(out, end + 2);
    read_store(&out->store, end + 2 + (string_starts_with(end + 2, "lock ") ? strlen("lock ") : 0));
    return true;
}

// A function's listing ends with an empty line.
static Bytes next_function(Bytes *rest) {
    const char *end = memmem(rest->data, rest->size, "\n\n", 2);
    size_t size = end ? (size_t)(end - rest->data) + 2 : rest->size;
    Bytes function = bytes_slice(*rest, 0, size);
    *rest = bytes_slice(*rest, size, rest->size);
    return function;
}

static void add_function(Instructions *code, Arena *arena, Bytes function) {
    size_t first = code->count;
    Instruction read;
    for (Bytes line; bytes_next_line(&line, &function);) {
        Instruction *last = code->count ? &code->items[code->count - 1] : NULL;
        if (!line.size || !read_instruction(&read, line) || (last && read.address <= last->address))
            continue;
        read.starts_function = code->count == first;
        if (last && !read.starts_function)
            last->next = read.address;
        *VEC_ADD(arena, code) = read;
    }
}

Instructions listing_read(Arena *arena, Bytes listing) {
    Instructions code = {0};
    while (listing.size) {
        Bytes function = next_function(&listing);
        if (bytes_contain(function, "<__sanitizer_cov_trace_pc"))
            add_function(&code, arena, function);
    }
    return code;
}
