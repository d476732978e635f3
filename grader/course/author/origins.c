#include "author/origins.h"

static const struct {
    Origin origin;
    const char *functions;
} SOURCES[] = {
    {ORIGIN_CLOCK, "MPI_Wtime omp_get_wtime time clock clock_gettime gettimeofday timespec_get now "
                   "cudaEventElapsedTime"},
    {ORIGIN_THREAD, "omp_get_thread_num"},
    {ORIGIN_SETTING, "MPI_Comm_rank MPI_Comm_size omp_get_num_threads omp_get_max_threads"}};

TokenSpan expression_at(const Token *first, const Token *end, const char *separators) {
    const Token *at = first;
    for (int depth = 0; at < end && (depth || !token_is_among(at, separators)); at++)
        if ((depth += token_nesting(at)) < 0)
            break;
    return (TokenSpan){first, at};
}

static Origin origin_of_library_call(const Token *function) {
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++)
        if (token_is_among(function, SOURCES[i].functions))
            return SOURCES[i].origin;
    return ORIGIN_COMPUTED;
}

static Origin get(Origins *origins, const Map *map, const Token *name) {
    return (Origin)map_get(map, token_text(&origins->arena, name));
}

static void set(Origins *origins, Map *map, const Token *name, Origin origin) {
    if (name->kind == TOKEN_WORD)
        map_put(map, token_text(&origins->arena, name), origin);
}

static Origin origin_of_word(Origins *origins, const Token *word, const Token *end) {
    if (get(origins, &origins->macros, word))
        return ORIGIN_CLOCK;
    if (word + 1 == end || !token_is(word + 1, "("))
        return token_is(word, "argv") ? ORIGIN_SETTING : get(origins, &origins->variables, word);
    return get(origins, &origins->functions, word) ? ORIGIN_CLOCK : origin_of_library_call(word);
}

// One time makes all of an expression a time, but a setting must not be mixed with anything.
Origin origin_of(Origins *origins, TokenSpan expression) {
    Origin found = ORIGIN_COMPUTED;
    bool mixed = false;
    for (const Token *at = expression.first; at < expression.end; at++) {
        if (at->kind != TOKEN_WORD ||
            token_is_among(at, "argc atoi atol atoll atof std stoi int long unsigned size_t"))
            continue;
        Origin origin = origin_of_word(origins, at, expression.end);
        mixed |= origin == ORIGIN_COMPUTED;
        found = origin > found ? origin : found;
    }
    return mixed && found != ORIGIN_CLOCK ? ORIGIN_COMPUTED : found;
}

static void follow_assignments(Origins *origins, TokenSpan statement) {
    for (const Token *at = statement.first + 1; at < statement.end; at++) {
        if (!token_is(at, "="))
            continue;
        const Token *name = at - 1;
        TokenSpan value = expression_at(at + 1, statement.end, ", ;");
        if (name > statement.first && token_is_among(name, "+ - * /"))
            value.first = --name;
        set(origins, &origins->variables, name, origin_of(origins, value));
    }
}

// As in MPI_Comm_size(world, &size), MPI_Reduce(&seconds, &slowest, ...) and GET_TIME(start).
static void follow_calls(Origins *origins, TokenSpan statement) {
    Origin written = ORIGIN_COMPUTED;
    for (const Token *at = statement.first; statement.end - at > 3; at++) {
        if (token_is(at + 1, "(") && at->kind == TOKEN_WORD) {
            TokenSpan argument = expression_at(at + 2, statement.end, ",");
            bool reduces_time = token_is_among(at, "MPI_Reduce MPI_Allreduce") &&
                                origin_of(origins, argument) == ORIGIN_CLOCK;
            written = reduces_time ? ORIGIN_CLOCK : origin_of_library_call(at);
            if (at == statement.first && token_is(at + 3, ")") &&
                get(origins, &origins->macros, at))
                set(origins, &origins->variables, at + 2, ORIGIN_CLOCK);
        } else if (token_is_among(at, "( ,") && token_is(at + 1, "&") &&
                   (written || get(origins, &origins->variables, at + 2) != ORIGIN_CLOCK)) {
            set(origins, &origins->variables, at + 2, written);
        }
    }
}

static void enter_function(Origins *origins, TokenSpan heading) {
    const Token *open = expression_at(heading.first, heading.end, "( =").end;
    if (open - heading.first < 2 || open == heading.end || !token_is(open, "(") ||
        token_is_among(open - 1, "if for while switch"))
        return;
    origins->function = token_text(&origins->arena, open - 1);
    map_dispose(&origins->variables);
}

void origins_follow(Origins *origins, TokenSpan statement) {
    const Token *first = statement.first;
    bool is_timed = origin_of(origins, statement) == ORIGIN_CLOCK;
    if (first->kind == TOKEN_DIRECTIVE) {
        if (is_timed && statement.end - first > 3 && token_is(first + 1, "define"))
            set(origins, &origins->macros, first + 2, ORIGIN_CLOCK);
        return;
    }
    if (is_timed && token_is(first, "return") && origins->function)
        map_put(&origins->functions, origins->function, ORIGIN_CLOCK);
    follow_calls(origins, statement);
    follow_assignments(origins, statement);
    if (token_is(statement.end - 1, "{"))
        enter_function(origins, statement);
}

void origins_dispose(Origins *origins) {
    map_dispose(&origins->variables);
    map_dispose(&origins->functions);
    map_dispose(&origins->macros);
    arena_dispose(&origins->arena);
}
