// Takes datatypes apart, into their signature and the blocks of memory that they cover.
#include "mpi/checks.h"

#include <stdlib.h>

enum { CACHED = 64, DEPTH_MAX = 8, ARGUMENTS_MAX = 1 << 16 };

static Datatype cache[CACHED];

// How a type was made.
typedef struct {
    int combiner, type_count;
    int *integers;
    MPI_Aint *addresses;
    MPI_Datatype *types;
} Recipe;

static bool is_named(MPI_Datatype handle) {
    int integers, addresses, types, combiner = MPI_COMBINER_NAMED;
    PMPI_Type_get_envelope(handle, &integers, &addresses, &types, &combiner);
    return combiner == MPI_COMBINER_NAMED;
}

static bool recipe_read(Recipe *out, MPI_Datatype handle) {
    int integers = 0, addresses = 0;
    *out = (Recipe){0};
    PMPI_Type_get_envelope(handle, &integers, &addresses, &out->type_count, &out->combiner);
    if (integers > ARGUMENTS_MAX || out->type_count < 1)
        return false;
    out->addresses = calloc((size_t)integers + addresses + out->type_count, sizeof(MPI_Aint));
    if (!out->addresses)
        return false;
    out->types = (MPI_Datatype *)(out->addresses + addresses);
    out->integers = (int *)(out->types + out->type_count);
    PMPI_Type_get_contents(handle, integers, addresses, out->type_count, out->integers,
                           out->addresses, out->types);
    return true;
}

static void recipe_dispose(Recipe *recipe) {
    for (int i = 0; i < recipe->type_count; i++)
        if (!is_named(recipe->types[i]))
            PMPI_Type_free(&recipe->types[i]);
    free(recipe->addresses);
}

static bool add_run(RecordType *signature, uint32_t element, uint64_t count) {
    TypeRun *last = signature->run_count ? &signature->runs[signature->run_count - 1] : NULL;
    bool extends = last && last->element == element;
    count += extends ? last->count : 0;
    if (count > UINT32_MAX || (!extends && signature->run_count == TYPE_RUNS))
        return false;
    *(extends ? last : &signature->runs[signature->run_count++]) =
        (TypeRun){element, (uint32_t)count};
    return true;
}

static bool add_runs(RecordType *signature, const RecordType *part, uint64_t copies) {
    uint64_t bytes = copies * part->size;
    if (bytes && part->run_count == 1)
        return add_run(signature, part->runs[0].element,
                       bytes / element_facts(part->runs[0].element)->size);
    for (uint32_t i = 0; bytes; i = (i + 1) % part->run_count) {
        const TypeRun *run = &part->runs[i];
        if (!part->run_count || !add_run(signature, run->element, run->count))
            return false;
        bytes -= run->count * element_facts(run->element)->size;
    }
    return true;
}

static void add_blocks(Datatype *type, const Datatype *part, int64_t offset, int64_t copies) {
    bool is_row = part->is_dense && part->block_count == 1;
    type->by_addresses |= part->by_addresses;
    for (int64_t copy = 0; copy < copies && copy < (is_row ? 1 : BLOCKS_MAX); copy++) {
        for (int i = 0; i < part->block_count && type->block_count < BLOCKS_MAX; i++) {
            Block block = part->blocks[i];
            block.offset += offset + copy * part->extent;
            block.size *= is_row ? copies : 1;
            type->blocks[type->block_count++] = block;
        }
    }
}

// Where the recipe puts its `index`th group of parts, and how many. False past the last.
static bool place_group(int64_t *offset, int64_t *copies, const Recipe *recipe, int index,
                        int64_t extent) {
    const int *given = recipe->integers;
    int combiner = recipe->combiner;
    *offset = 0;
    *copies = combiner == MPI_COMBINER_CONTIGUOUS ? given[0] : 1;
    if (combiner == MPI_COMBINER_CONTIGUOUS || combiner == MPI_COMBINER_DUP ||
        combiner == MPI_COMBINER_RESIZED)
        return index == 0;
    if (index >= given[0])
        return false;
    *copies = given[1];
    switch (combiner) {
    case MPI_COMBINER_VECTOR:
        *offset = extent * index * given[2];
        return true;
    case MPI_COMBINER_HVECTOR:
        *offset = index * recipe->addresses[0];
        return true;
    case MPI_COMBINER_INDEXED:
        *copies = given[1 + index];
        *offset = extent * given[1 + given[0] + index];
        return true;
    case MPI_COMBINER_INDEXED_BLOCK:
        *offset = extent * given[2 + index];
        return true;
    case MPI_COMBINER_HINDEXED:
        *copies = given[1 + index];
        *offset = recipe->addresses[index];
        return true;
    case MPI_COMBINER_HINDEXED_BLOCK:
        *offset = recipe->addresses[index];
        return true;
    default:
        return false;
    }
}

static void take_apart(Datatype *out, MPI_Datatype handle, int depth);

static void take_struct_apart(Datatype *out, const Recipe *recipe, int depth) {
    out->by_addresses = true;
    for (int i = 0; i < recipe->type_count; i++) {
        Datatype part;
        take_apart(&part, recipe->types[i], depth + 1);
        add_blocks(out, &part, recipe->addresses[i], recipe->integers[1 + i]);
        if (!add_runs(&out->signature, &part.signature, (uint64_t)recipe->integers[1 + i])) {
            out->signature.run_count = 0;
            return;
        }
    }
}

// A signature stands for its runs over and over, so copies of one type leave it as it is.
static void take_copies_apart(Datatype *out, const Recipe *recipe, int depth) {
    Datatype part;
    take_apart(&part, recipe->types[0], depth + 1);
    part.signature.size = out->signature.size;
    out->signature = part.signature;
    // Any two variables are a stride apart, but three are not.
    out->by_addresses = part.by_addresses ||
                        (recipe->combiner == MPI_COMBINER_HVECTOR && recipe->integers[0] <= 2) ||
                        recipe->combiner == MPI_COMBINER_HINDEXED ||
                        recipe->combiner == MPI_COMBINER_HINDEXED_BLOCK;
    int64_t offset, copies;
    for (int i = 0; i < BLOCKS_MAX && place_group(&offset, &copies, recipe, i, part.extent); i++)
        add_blocks(out, &part, offset, copies);
}

MPI_Datatype datatype_for(Element element) {
#define ELEMENT_HANDLE(name, family, type) MPI_##name,
    static const MPI_Datatype HANDLES[] = {ELEMENTS(ELEMENT_HANDLE)};
    return element < ELEMENT_UNKNOWN ? HANDLES[element] : NULL;
}

static void take_named_apart(Datatype *out, MPI_Datatype handle) {
    static const struct {
        MPI_Datatype handle;
        Element first;
    } PAIRS[] = {{MPI_2INT, ELEMENT_INT},
                 {MPI_FLOAT_INT, ELEMENT_FLOAT},
                 {MPI_DOUBLE_INT, ELEMENT_DOUBLE},
                 {MPI_LONG_INT, ELEMENT_LONG}};
    Element element = 0;
    while (element < ELEMENT_UNKNOWN && datatype_for(element) != handle)
        element++;
    out->is_named = element < ELEMENT_UNKNOWN;
    if (out->is_named)
        add_run(&out->signature, element, 1);
    for (size_t i = 0; i < sizeof PAIRS / sizeof *PAIRS; i++)
        if (PAIRS[i].handle == handle && add_run(&out->signature, PAIRS[i].first, 1))
            add_run(&out->signature, ELEMENT_INT, 1);
    if (out->upper == (int64_t)out->signature.size && out->upper)
        out->blocks[out->block_count++] = (Block){0, out->upper, element};
}

static void take_apart(Datatype *out, MPI_Datatype handle, int depth) {
    MPI_Count size = 0, lower = 0, extent = 0, true_extent = 0;
    PMPI_Type_size_x(handle, &size);
    PMPI_Type_get_extent_x(handle, &lower, &extent);
    PMPI_Type_get_true_extent_x(handle, &lower, &true_extent);
    *out = (Datatype){.handle = handle,
                      .signature.size = (uint64_t)size,
                      .extent = extent,
                      .lower = lower,
                      .upper = lower + true_extent};
    Recipe recipe;
    if (is_named(handle)) {
        take_named_apart(out, handle);
    } else if (depth < DEPTH_MAX && recipe_read(&recipe, handle)) {
        (recipe.combiner == MPI_COMBINER_STRUCT ? take_struct_apart
                                                : take_copies_apart)(out, &recipe, depth);
        recipe_dispose(&recipe);
    } else {
        out->by_addresses = true;
    }
    out->is_dense = out->block_count == 1 && out->blocks[0].size == size && extent == size;
}

static Datatype *cached(MPI_Datatype handle) {
    return &cache[hash_mix(0, (uintptr_t)handle) % CACHED];
}

const Datatype *datatype_of(MPI_Datatype handle) {
    if (!handle || handle == MPI_DATATYPE_NULL)
        return NULL;
    static __thread Datatype own;
    checks_lock();
    bool is_cached = cached(handle)->handle == handle;
    if (is_cached)
        own = *cached(handle);
    checks_unlock();
    if (is_cached)
        return &own;
    take_apart(&own, handle, 0);
    checks_lock();
    *cached(handle) = own;
    checks_unlock();
    return &own;
}

Element datatype_element(const Datatype *type) {
    return type->signature.run_count == 1 ? type->signature.runs[0].element : ELEMENT_UNKNOWN;
}

// A type that is never committed is mostly a step towards another, and no leak worth a word.
DECLARE_MODEL(Type_commit);
int model_Type_commit(MPI_Datatype *type) {
    int result = PMPI_Type_commit(type);
    if (result != MPI_SUCCESS || is_named(*type))
        return result;
    handle_freed(*type);
    handle_made(HANDLE_Datatype, *type);
    return result;
}

// The library may give the handle to another type from now on.
DECLARE_MODEL(Type_free);
int model_Type_free(MPI_Datatype *type) {
    checks_lock();
    if (type && cached(*type)->handle == *type)
        cached(*type)->handle = NULL;
    checks_unlock();
    return PMPI_Type_free(type);
}
