// Calls from the host's side to the device's, or back, which nvcc refuses and g++ would not.
// Names are not resolved here, so a call is refused only if its name can mean one thing.
#include "functions.h"
#include "rewrite.h"

typedef struct {
    Rewrite *rewrite;
    const Tokens *tokens;
    Functions functions;
} Sides;

static bool is_call(const Tokens *tokens, size_t index) {
    bool declared =
        token_is_word(tokens, index - 1) && !token_among(tokens, index - 1, " return else do ");
    return token_is_word(tokens, index) && token_at_is(tokens, index + 1, "(") && !declared &&
           !token_among(tokens, index - 1, " . -> :: > ") &&
           !token_among(tokens, index - 2, " sizeof decltype ");
}

// Whether the name is used for nothing but this function: its declarations, calls and launches.
static bool is_unambiguous(const Sides *sides, const Function *function) {
    const Tokens *tokens = sides->tokens;
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (!token_at_is(tokens, i, function->name) || i == function->declaration.specifiers)
            continue;
        bool launch = function->is_kernel && token_at_is(tokens, i + 1, "<<<");
        if (token_at(tokens, i)->in_system_header || !(launch || is_call(tokens, i)))
            return false;
    }
    return true;
}

static const Function *function_called(const Sides *sides, size_t index) {
    const Function *only = NULL;
    VEC_EACH (function, &sides->functions) {
        if (!token_at_is(sides->tokens, index, function->name))
            continue;
        if (only)
            return NULL;
        only = function;
    }
    return only;
}

static bool is_generic(const Tokens *tokens, const Function *function) {
    return declaration_has(tokens, &function->declaration, "template") ||
           declaration_has(tokens, &function->declaration, "constexpr");
}

static void refuse_call(const Sides *sides, size_t index, const char *why) {
    rewrite_refuse(
        sides->rewrite, index,
        arena_format(sides->tokens->arena, "'%s' %s", token_at_text(sides->tokens, index), why));
}

static void check_call(const Sides *sides, const Function *caller, size_t index) {
    const Function *callee = function_called(sides, index);
    if (!callee || !callee->at_top || is_generic(sides->tokens, callee))
        return;
    const char *why = NULL;
    if (callee->is_kernel)
        why = "is a kernel, and has to be launched with <<<blocks, threads>>>";
    else if (caller->on_device && !callee->on_device)
        why = "is a host function, which device code cannot call; mark it __device__";
    else if (caller->on_host && !callee->on_host)
        why = "is a __device__ function, which the host cannot call";
    if (why && is_unambiguous(sides, callee))
        refuse_call(sides, index, why);
}

static bool is_defined_by_program(const Sides *sides, size_t index) {
    const Tokens *tokens = sides->tokens;
    const char *name = token_at_text(tokens, index);
    for (size_t i = 0; i < tokens->list.count; i++)
        if (token_at_is(tokens, i, name) && !token_at(tokens, i)->in_system_header &&
            !is_call(tokens, i))
            return true;
    return false;
}

static void check_library_use(const Sides *sides, size_t index) {
    const Tokens *tokens = sides->tokens;
    bool streamed = token_among(tokens, index, " cout cerr ") &&
                    token_at_is(tokens, index + 1, "<") && token_at_is(tokens, index + 2, "<") &&
                    token_among(tokens, index - 1, " :: ; { } ) ");
    bool called = token_among(tokens, index, " rand srand exit fprintf scanf fopen ") &&
                  is_call(tokens, index) && !is_defined_by_program(sides, index);
    if (streamed || called)
        refuse_call(sides, index, "belongs to the host's library, which device code cannot use");
}

static bool calls_std_min_or_max(const Tokens *tokens, size_t index) {
    return token_among(tokens, index, " min max ") && token_at_is(tokens, index - 2, "std") &&
           token_at_is(tokens, index + 1, "(") &&
           !token_among(tokens, index - 4, " sizeof decltype ");
}

// The last token of the function within `outer` that starts at `index`, or `index` itself.
static size_t skip_inner_function(const Sides *sides, const Function *outer, size_t index) {
    const Function *end = sides->functions.items + sides->functions.count;
    for (const Function *inner = outer + 1; inner < end && inner->declaration.first <= index;
         inner++)
        if (inner->declaration.first == index)
            return inner->declaration.last;
    return index;
}

static void check_body(const Sides *sides, const Function *function) {
    for (size_t i = function->declaration.body; i < function->declaration.last; i++) {
        i = skip_inner_function(sides, function, i);
        if (is_call(sides->tokens, i))
            check_call(sides, function, i);
        if (function->on_device)
            check_library_use(sides, i);
        if (function->on_device && !sides->rewrite->relaxed_constexpr &&
            calls_std_min_or_max(sides->tokens, i))
            refuse_call(sides, i, "with std:: is a host function; in device code leave std:: out");
    }
}

// nvcc checks a template only if it is used, and merely warns about code for both sides.
void rewrite_check_sides(Rewrite *rewrite) {
    Sides sides = {rewrite, rewrite->tokens, functions_find(rewrite->tokens)};
    VEC_EACH (function, &sides.functions)
        if (function->at_top && function->declaration.body &&
            function->on_host != function->on_device && !is_generic(sides.tokens, function) &&
            (function->on_host ||
             function_is_surely_compiled(sides.tokens, &sides.functions, function)))
            check_body(&sides, function);
}
