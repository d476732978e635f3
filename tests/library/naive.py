"""For each bundled task, a right answer with one flaw, and the kind of advice that names it."""

from bundled import reference_of


def edited(task, old, new):
    text = reference_of(task).read_text()
    assert old in text, (task, old)
    return text.replace(old, new)


def variant(task, name):
    return (reference_of(task).parent / "wrong" / name).read_text()


def own_stretch(worker, workers, count):
    start = f"1L * {count} * {worker} / {workers}"
    return f"int i = {start}; i < 1L * {count} * ({worker} + 1) / {workers}; i++"


EDITS = {
    "derivative": (
        "tiny_messages",
        "double *all, bool blocking) {",
        """double *all, bool blocking) {
    for (int i = 0; blocking && block->rank && i < block->count; i++)
        MPI_Send(&mine[i], 1, MPI_DOUBLE, 0, COLLECT_TAG, MPI_COMM_WORLD);
    for (int r = 0; blocking && !block->rank && r < block->ranks; r++)
        for (int i = 0; i < block->counts[r]; i++, all++)
            if (r)
                MPI_Recv(all, 1, MPI_DOUBLE, r, COLLECT_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            else
                *all = mine[i];
    if (blocking)
        return;""",
    ),
    "histogram": (
        "critical_section",
        " reduction(+ : counts[:job->bins])\n"
        "    for (long ball = job->first; ball < job->end; ball++)",
        "\n    for (long ball = job->first; ball < job->end; ball++)\n#pragma omp critical",
    ),
    "latency-factorization": (
        "tiny_messages",
        "MPI_Allreduce(MPI_IN_PLACE, &sums[0].products, 2 * servers,",
        "for (int j = 0; j < servers; j++) MPI_Allreduce(MPI_IN_PLACE, &sums[j].products, 2,",
    ),
    "max-pooling": (
        "handmade_collective",
        "    return layout;",
        """    int rank, ranks = layout.counts.size(), *places = layout.displacements.data();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int r = 1; rank == 0 && r < ranks; r++)
        MPI_Send(places, ranks, MPI_INT, r, 0, MPI_COMM_WORLD);
    if (rank)
        MPI_Recv(places, ranks, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return layout;""",
    ),
    "round-trip": (
        "handmade_collective",
        "    MPI_Allreduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);",
        """    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank)
        MPI_Send(&mine, 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
    sum = mine;
    for (int r = 1; rank == 0 && r < ranks; r++, sum += mine)
        MPI_Recv(&mine, 1, MPI_DOUBLE, r, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast(&sum, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);""",
    ),
    "tf-icf": (
        "extra_work",
        """    for (int i = 0, j = 0; i < our_count && j < their_count;) {""",
        """    for (int i = 0; i < our_count; i++)
        for (int j = 0; j < their_count; j++)
            ours[i].count += strcmp(ours[i].word, theirs[j].word) ? 0 : theirs[j].count;
    for (int i = 0, j = 0; false;) {""",
    ),
    "reduction": ("few_blocks", "MAX_BLOCKS = 128", "MAX_BLOCKS = 1"),
    "integral": ("block_size", "THREADS = 256", "THREADS = 8"),
    "data-parallel": (
        "uncoalesced",
        "int i = t; i < worker.count; i += THREADS",
        own_stretch("t", "THREADS", "worker.count"),
    ),
    "distributed-evaluation": ("block_size", "THREADS = 128", "THREADS = 8"),
    "genetic": (
        "uncoalesced",
        "int i = lane; i < count; i += 32",
        own_stretch("lane", 32, "count"),
    ),
    "graph-spmv": ("uncoalesced", "LANES = 8", "LANES = 1"),
    "skeletons": (
        "copies_in_loop",
        """            if (from.count > 0)
                CHECK(cudaMemcpyPeer(to.data + from.first, to.device, from.data, from.device,
                                     sizeof(double) * from.count));""",
        """            for (int i = 0; i < from.count; i++)
                { double value;
                CHECK(cudaMemcpy(&value, from.data + i, 8, cudaMemcpyDeviceToHost));
                CHECK(cudaMemcpy(to.data + from.first + i, &value, 8, cudaMemcpyHostToDevice));
            }""",
    ),
}
VARIANTS = {
    "motion-search": ("extra_work", "always-full.cu"),
    "sediment": ("repeated_loads", "two-passes.cu"),
    "stencil": ("repeated_loads", "global-memory.cu"),
    "telescope": ("extra_work", "direct-transform.cu"),
    "triangles": ("extra_work", "linear-search.cu"),
}


def naive_answer(task):
    if task in EDITS:
        return EDITS[task][0], edited(task, *EDITS[task][1:])
    return VARIANTS[task][0], variant(task, VARIANTS[task][1])
