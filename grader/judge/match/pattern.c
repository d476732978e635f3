#include "match/pattern.h"

#include "base/text.h"
#include "base/units.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <search.h>

enum {
    MATCH_LIMIT = 50000000,
    DEPTH_LIMIT = 1000000,
    HEAP_LIMIT_KIB = 64 * 1024,
    JIT_STACK_KIB = 1024,
    STEPS_IN_RESERVE = 50000000,
    STEPS_EARNED_PER_BYTE = 32,
    BYTES_SCANNED_PER_STEP = 8,
    SHOWN_PATTERN = 200,
};

typedef struct {
    Bytes source;
    PatternReach reach;
    pcre2_code *code; // NULL when invalid
    int fault;
    size_t fault_offset;
} Pattern;

struct Patterns {
    bool ignore_case;
    void *tree; // of Pattern, for tsearch
    pcre2_match_context *context;
    pcre2_match_data *result;
    pcre2_jit_stack *stack;
    int64_t steps_left;
    size_t last_position;
    Arena arena;
    Buf repaired, trouble;
};

// PCRE2's match limit starts anew at each place in the subject and overlooks long runs, so
// /\d+x/ can take hours within it. This counts all steps, and the bytes crossed between them.
static int count_step(pcre2_callout_block *block, void *context) {
    Patterns *patterns = context;
    int64_t moved = llabs((int64_t)block->current_position - (int64_t)patterns->last_position);
    patterns->last_position = block->current_position;
    patterns->steps_left -= 1 + moved / BYTES_SCANNED_PER_STEP;
    return patterns->steps_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

Patterns *patterns_new(bool ignore_case) {
    Patterns *patterns = xalloc(sizeof *patterns);
    patterns->ignore_case = ignore_case;
    patterns->steps_left = STEPS_IN_RESERVE;
    patterns->context = pcre2_match_context_create(NULL);
    patterns->result = pcre2_match_data_create(1, NULL);
    if (!patterns->context || !patterns->result)
        abort();
    pcre2_set_match_limit(patterns->context, MATCH_LIMIT);
    pcre2_set_depth_limit(patterns->context, DEPTH_LIMIT);
    pcre2_set_heap_limit(patterns->context, HEAP_LIMIT_KIB);
    pcre2_set_callout(patterns->context, count_step, patterns);
    return patterns;
}

static void pattern_dispose(void *pattern) {
    pcre2_code_free(((Pattern *)pattern)->code);
}

void patterns_free(Patterns *patterns) {
    if (!patterns)
        return;
    tdestroy(patterns->tree, pattern_dispose);
    pcre2_jit_stack_free(patterns->stack);
    pcre2_match_data_free(patterns->result);
    pcre2_match_context_free(patterns->context);
    arena_dispose(&patterns->arena);
    buf_dispose(&patterns->repaired);
    buf_dispose(&patterns->trouble);
    free(patterns);
}

// Valid UTF-8, which holds until the next call. PCRE2's own mode for invalid text lets nothing
// match a stray byte, not even a dot.
static Bytes as_utf8(Patterns *patterns, Bytes text) {
    if (utf8_is_valid(text))
        return text.size ? text : bytes_of("");
    Buf *out = &patterns->repaired;
    buf_resize(out, 0);
    for (size_t at = 0; at < text.size;) {
        uint32_t code = 0;
        size_t length = utf8_decode(&code, bytes_slice(text, at, text.size));
        utf8_add(out, code);
        at += length ? length : 1;
    }
    return buf_bytes(out);
}

static void compile(Pattern *pattern, Patterns *patterns) {
    uint32_t flags = PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | PCRE2_AUTO_CALLOUT;
    flags |= patterns->ignore_case ? PCRE2_CASELESS : 0;
    flags |= pattern->reach == PATTERN_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : PCRE2_MULTILINE;
    Bytes source = as_utf8(patterns, pattern->source);
    pattern->code = pcre2_compile((PCRE2_SPTR)source.data, source.size, flags, &pattern->fault,
                                  &pattern->fault_offset, NULL);
    // Where there is no JIT, the interpreter gives the same answers.
    if (!pattern->code || pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE) || patterns->stack)
        return;
    patterns->stack = pcre2_jit_stack_create(32 * KIB, JIT_STACK_KIB * KIB, NULL);
    pcre2_jit_stack_assign(patterns->context, NULL, patterns->stack);
}

static int order_patterns(const void *left_pattern, const void *right_pattern) {
    const Pattern *left = left_pattern, *right = right_pattern;
    if (left->reach != right->reach)
        return left->reach < right->reach ? -1 : 1;
    if (left->source.size != right->source.size)
        return left->source.size < right->source.size ? -1 : 1;
    return left->source.size ? memcmp(left->source.data, right->source.data, left->source.size) : 0;
}

static const Pattern *compiled(Patterns *patterns, Bytes source, PatternReach reach) {
    Pattern wanted = {.source = source, .reach = reach};
    Pattern **known = tfind(&wanted, &patterns->tree, order_patterns);
    if (known)
        return *known;
    Pattern *pattern = arena_copy(&patterns->arena, &wanted, sizeof wanted);
    pattern->source.data = arena_copy(&patterns->arena, source.data, source.size);
    compile(pattern, patterns);
    if (!tsearch(pattern, &patterns->tree, order_patterns))
        abort();
    return pattern;
}

static void describe_fault(Buf *out, const Pattern *pattern, int fault) {
    PCRE2_UCHAR reason[256] = "too much work in all";
    if (fault != PCRE2_ERROR_CALLOUT)
        pcre2_get_error_message(fault, reason, sizeof reason);
    buf_add_text(out, "the pattern /");
    text_escape_line(out, pattern->source, SHOWN_PATTERN);
    if (pattern->code)
        buf_format(out, "/ ran into a limit (%s); make it simpler", (char *)reason);
    else
        buf_format(out, "/ is invalid: %s; a backslash before a sign makes it plain text",
                   (char *)reason);
}

bool pattern_check(size_t *offset, Patterns *patterns, Bytes source, PatternReach reach,
                   Error *error) {
    const Pattern *pattern = compiled(patterns, source, reach);
    if (pattern->code)
        return true;
    *offset = pattern->fault_offset < source.size ? pattern->fault_offset : source.size;
    SCOPED(buf_dispose) Buf why = {0};
    describe_fault(&why, pattern, pattern->fault);
    return fail_input(error, "%s", buf_text(&why));
}

static int run(Patterns *patterns, const Pattern *pattern, Bytes subject, uint32_t flags) {
    if (patterns->steps_left < 0)
        patterns->steps_left = 0;
    patterns->steps_left += STEPS_EARNED_PER_BYTE * ((int64_t)subject.size + 1);
    patterns->last_position = 0;
    return pcre2_match(pattern->code, (PCRE2_SPTR)subject.data, subject.size, 0,
                       flags | PCRE2_NO_UTF_CHECK, patterns->result, patterns->context);
}

static MatchOutcome give_up(Patterns *patterns, const Pattern *pattern, int fault) {
    if (!patterns->trouble.size)
        describe_fault(&patterns->trouble, pattern, fault);
    return MATCH_UNDECIDED;
}

static Found locate(Bytes text, size_t offset) {
    Found found = {0};
    for (size_t i = 0; i < offset; i++)
        found =
            text.data[i] == '\n' ? (Found){found.line + 1, 0} : (Found){found.line, found.byte + 1};
    return found;
}

MatchOutcome pattern_find(Found *found, Patterns *patterns, Bytes source, PatternReach reach,
                          Bytes subject) {
    const Pattern *pattern = compiled(patterns, source, reach);
    if (!pattern->code)
        return give_up(patterns, pattern, pattern->fault);
    subject = as_utf8(patterns, subject);
    int result = run(patterns, pattern, subject, 0);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = run(patterns, pattern, subject, PCRE2_NO_JIT);
    if (result == PCRE2_ERROR_NOMATCH)
        return MATCH_DIFFERS;
    if (result < 0)
        return give_up(patterns, pattern, result);
    if (found)
        *found = locate(subject, pcre2_get_startchar(patterns->result));
    return MATCH_HOLDS;
}

const char *patterns_trouble(const Patterns *patterns) {
    return patterns->trouble.size ? buf_text(&patterns->trouble) : NULL;
}
