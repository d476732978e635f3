// Writes a wrapper for each function of the installed MPI. sandbox/inside/mpi/wrappers.h says what
// a wrapper does.
#include "mpi/record.h"
#include "probe/probe.h"
#include "probe/prototypes.h"

#include <strings.h>

// Each of these has an immediate twin, with an I in front.
static const char *const MOVERS[] = {
    "Allgather", "Allgatherv",     "Allreduce", "Alltoall", "Alltoallv", "Alltoallw",
    "Bcast",     "Exscan",         "Gather",    "Gatherv",  "Reduce",    "Reduce_scatter_block",
    "Scan",      "Reduce_scatter", "Scatter",   "Scatterv", NULL};
static const char *const NEIGHBOUR_MOVERS[] = {"Neighbor_allgather", "Neighbor_allgatherv",
                                               "Neighbor_alltoall",  "Neighbor_alltoallv",
                                               "Neighbor_alltoallw", NULL};
// The barrier, and what makes a communicator with all ranks of another.
static const char *const OTHER_COLLECTIVES[] = {"Barrier",
                                                "Ibarrier",
                                                "Cart_create",
                                                "Cart_sub",
                                                "Comm_create",
                                                "Comm_dup",
                                                "Comm_dup_with_info",
                                                "Comm_idup",
                                                "Comm_idup_with_info",
                                                "Comm_split",
                                                "Comm_split_type",
                                                "Dist_graph_create",
                                                "Dist_graph_create_adjacent",
                                                "Graph_create",
                                                "Intercomm_merge",
                                                NULL};
static const char *const ANY_TIME[] = {"Wtime",          "Wtick",       "Initialized",
                                       "Finalized",      "Get_version", "Get_library_version",
                                       "Is_thread_main", "Pcontrol",    NULL};
static const char *const WINDOW_MAKERS[] = {"Win_create", "Win_allocate", "Win_allocate_shared",
                                            "Win_create_dynamic", NULL};

static const char *const LOCAL[] = {"Type_commit", "Type_free", "Group_free", "Op_free", NULL};
static const char *const HEARERS[] = {"Win_sync", "Raccumulate", "Rget_accumulate", NULL};
static const char *const HANDLES[] = {"Comm", "Group", "Op", "Datatype", NULL};

static const char *const POLLS[] = {"Test",   "Testall", "Testany", "Testsome",
                                    "Iprobe", "Improbe", NULL};

static bool is_among(const char *name, const char *const *list) {
    while (*list && strcasecmp(name, *list) != 0)
        list++;
    return *list != NULL;
}

static bool is_among_or_twin(const char *name, const char *const *list) {
    return is_among(name, list) || (name[0] == 'I' && is_among(name + 1, list));
}

// Whatever a later MPI adds in this line is known to be beyond the models.
static bool handles_messages(const char *name) {
    bool already_matched = strcasestr(name, "mrecv") != NULL;
    return !already_matched && (strcasestr(name, "send") || strcasestr(name, "recv") ||
                                string_starts_with(name, "Session_"));
}

static const char *flags_of(const char *name) {
    if (is_among_or_twin(name, MOVERS))
        return "FUNCTION_COLLECTIVE | FUNCTION_MOVES_DATA";
    if (is_among_or_twin(name, NEIGHBOUR_MOVERS))
        return "FUNCTION_COLLECTIVE | FUNCTION_MOVES_DATA | FUNCTION_NEIGHBOURS";
    if (is_among(name, OTHER_COLLECTIVES) || is_among(name, WINDOW_MAKERS))
        return "FUNCTION_COLLECTIVE";
    if (is_among(name, ANY_TIME) || string_starts_with(name, "T_"))
        return "FUNCTION_ANY_TIME";
    if (string_equal(name, "Init") || string_equal(name, "Init_thread"))
        return "FUNCTION_STARTS";
    if (string_equal(name, "Abort"))
        return "FUNCTION_ABORTS";
    if (is_among(name, LOCAL))
        return "FUNCTION_LOCAL";
    if (is_among(name, HEARERS) || string_starts_with(name, "File_"))
        return "FUNCTION_HEARS";
    return handles_messages(name) ? "FUNCTION_MESSAGES" : "0";
}

// The wrapper's name for the first parameter of this type (and name, if given), else `absent`.
static const char *argument(Arena *arena, const Prototype *prototype, const char *type,
                            const char *name, const char *absent) {
    VEC_EACH (parameter, &prototype->parameters)
        if (string_equal(parameter->type, type) && (!name || string_equal(parameter->name, name)))
            return arena_format(arena, "a%td", parameter - prototype->parameters.items);
    return absent;
}

static void add_parameters(Buf *out, const Prototype *prototype, bool with_types) {
    for (size_t i = 0; i < prototype->parameters.count; i++) {
        const Parameter *parameter = &prototype->parameters.items[i];
        buf_add_text(out, i ? ", " : "");
        if (with_types)
            buf_format(out, "%s a%zu%s", parameter->type, i, parameter->suffix);
        else
            buf_format(out, "a%zu", i);
    }
    if (with_types && (prototype->variadic || !prototype->parameters.count))
        buf_add_text(out, prototype->variadic ? ", ..." : "void");
}

static void add_call(Buf *out, const Prototype *prototype) {
    buf_format(out, "    %s result = ((__typeof__(PMPI_%s) *)call.target)(", prototype->result,
               prototype->name);
    add_parameters(out, prototype, false);
    buf_add_text(out, ");\n");
}

static void add_collective_call(Buf *out, Arena *arena, const Prototype *prototype) {
    const char *comm = argument(arena, prototype, "MPI_Comm", NULL, "MPI_COMM_NULL");
    buf_format(out, "    if (call.passage & PASSAGE_MODELLED) collective_begin(%s, %s);\n", comm,
               argument(arena, prototype, "int", "root", "ROOT_NONE"));
    add_call(out, prototype);
    buf_format(out,
               "    if (call.passage & PASSAGE_MODELLED) collective_end(result, %s, %s, %s);\n",
               comm, argument(arena, prototype, "MPI_Request *", NULL, "NULL"),
               argument(arena, prototype, "MPI_Comm *", NULL, "NULL"));
}

static void add_window_made(Buf *out, Arena *arena, const Prototype *prototype) {
    buf_format(out,
               "    if (call.passage & PASSAGE_MODELLED && !result) window_made(*%s, %s, %s, %s, "
               "%s, %s);\n",
               argument(arena, prototype, "MPI_Win *", NULL, "NULL"),
               argument(arena, prototype, "MPI_Comm", NULL, "MPI_COMM_NULL"),
               argument(arena, prototype, "void *", "base", "NULL"),
               argument(arena, prototype, "void *", "baseptr", "NULL"),
               argument(arena, prototype, "MPI_Aint", "size", "-1"),
               argument(arena, prototype, "int", "disp_unit", "0"));
}

// A datatype counts from its commit, which has a model.
static void add_handle_note(Buf *out, Arena *arena, const Prototype *prototype, bool is_before) {
    const char *name = prototype->name;
    bool frees = string_ends_with(name, "_free") || string_equal(name, "Comm_disconnect");
    for (const char *const *kind = HANDLES; *kind && frees == is_before; kind++) {
        const char *handle =
            argument(arena, prototype, arena_format(arena, "MPI_%s *", *kind), NULL, NULL);
        if (handle && frees)
            buf_format(out, "    if (call.passage & PASSAGE_MODELLED && %s) handle_freed(*%s);\n",
                       handle, handle);
        else if (handle && !string_equal(*kind, "Datatype") &&
                 !string_equal(name, "Comm_get_parent"))
            buf_format(out,
                       "    if (call.passage & PASSAGE_MODELLED && !result) "
                       "handle_made(HANDLE_%s, *%s);\n",
                       *kind, handle);
    }
}

static void add_effect(Buf *out, Arena *arena, const Prototype *prototype) {
    const char *name = prototype->name, *comm = argument(arena, prototype, "MPI_Comm", NULL, NULL);
    bool is_barrier = strcasestr(name, "barrier"), is_message = handles_messages(name);
    if (!comm || !(is_barrier || is_message || is_among_or_twin(name, MOVERS)))
        return;
    const char *no_peer = is_message ? "MPI_PROC_NULL" : "MPI_ANY_SOURCE";
    const char *root = argument(arena, prototype, "int", "root", NULL);
    bool has_no_count = is_barrier || argument(arena, prototype, "MPI_Count", NULL, NULL);
    // Away from the root, only one side of a gather or a scatter means anything.
    bool sends = !root || !strcasestr(name, "scatter"), receives = !root || !sends;
    buf_format(out,
               "    if (call.passage & PASSAGE_OUTER && !result)\n"
               "        effect_note(&(Movement){%s, %s, %s, %s, %s || %s || %s, %s});\n",
               comm, argument(arena, prototype, "int", "dest", no_peer),
               argument(arena, prototype, "int", "source", no_peer), root ? root : "ROOT_NONE",
               argument(arena, prototype, "int", "count", has_no_count ? "1" : "0"),
               sends ? argument(arena, prototype, "int", "sendcount", "0") : "0",
               receives ? argument(arena, prototype, "int", "recvcount", "0") : "0",
               root ? "NULL" : argument(arena, prototype, "const int", "recvcounts", "NULL"));
}

static void add_wrapper(Buf *out, Arena *arena, const Prototype *prototype, size_t id) {
    const char *name = prototype->name, *flags = flags_of(name);
    buf_format(out, "\n#undef MPI_%s\n#undef PMPI_%s\n", name, name);
    buf_format(out, "DECLARE_MODEL(%s) __attribute__((weak));\n", name);
    buf_format(out, "%s PMPI_%s(", prototype->result, name);
    add_parameters(out, prototype, true);
    buf_format(out, ") {\n    static Function function = {\"PMPI_%s\", %zu, %s, model_%s};\n", name,
               id, flags, name);
    if (is_among(name, POLLS))
        buf_add_text(out, "    polls_look_at_program(__builtin_frame_address(0));\n");
    buf_add_text(out, "    Call call = call_enter(&function, __builtin_return_address(0), "
                      "__builtin_frame_address(0));\n");
    add_handle_note(out, arena, prototype, true);
    if (string_starts_with(flags, "FUNCTION_COLLECTIVE"))
        add_collective_call(out, arena, prototype);
    else
        add_call(out, prototype);
    if (is_among(name, WINDOW_MAKERS))
        add_window_made(out, arena, prototype);
    add_handle_note(out, arena, prototype, false);
    add_effect(out, arena, prototype);
    buf_add_text(out, "    call_leave(call.passage);\n    return result;\n}\n");
    buf_format(out, "__typeof__(PMPI_%s) MPI_%s __attribute__((alias(\"PMPI_%s\")));\n", name, name,
               name);
}

bool probe_generate_wrappers(Buf *out, Bytes preprocessed_header, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Prototypes prototypes = {0};
    prototypes_read(&prototypes, &arena, preprocessed_header);
    if (!prototypes_have(&prototypes, "Init"))
        return fail(error, "mpi.h does not declare PMPI_Init; pargrade needs Open MPI 4 or 5");
    if (prototypes.count >= RECORD_FUNCTIONS)
        return fail(error,
                    "mpi.h declares %zu functions, and the probe holds %d; use Open MPI 4 or 5",
                    prototypes.count, RECORD_FUNCTIONS - 1);
    buf_add_text(out, "// Generated by pargrade from mpi.h.\n"
                      "#include \"mpi/wrappers.h\"\n"
                      "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n"
                      "// They only pass arguments on, and compile in half the time this way.\n"
                      "#pragma GCC optimize(\"O0\")\n");
    // Number 0 stands for no function.
    for (size_t i = 0; i < prototypes.count; i++)
        add_wrapper(out, &arena, &prototypes.items[i], i + 1);
    return true;
}
