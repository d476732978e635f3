
typedef struct {
    Tally *items;
    int count, room;
} ScaffoldList;

static void scaffold_list_append(ScaffoldList *list, const char *word) {
    if (list->count == list->room) {
        list->room = 2 * list->room + 64;
        list->items = realloc(list->items, sizeof(Tally) * list->room);
    }
    list->items[list->count] = (Tally){.count = 1};
    snprintf(list->items[list->count++].word, WORD_SIZE, "%s", word);
}

static int scaffold_order_by_word(const void *left, const void *right) {
    return strcmp(((const Tally *)left)->word, ((const Tally *)right)->word);
}

// Sorts the list, and leaves one tally for each word.
static void scaffold_list_condense(ScaffoldList *list) {
    int kept = 0;
    if (list->count)
        qsort(list->items, list->count, sizeof(Tally), scaffold_order_by_word);
    for (int i = 0; i < list->count; i++)
        if (kept && scaffold_order_by_word(&list->items[kept - 1], &list->items[i]) == 0)
            list->items[kept - 1].count++;
        else
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static FILE *scaffold_open_document(int number) {
    char path[32];
    snprintf(path, sizeof path, "input/doc%d", number);
    return fopen(path, "r");
}

static int scaffold_documents_in_corpus(void) {
    int documents = 0;
    for (FILE *file; documents < MAX_DOCUMENTS && (file = scaffold_open_document(documents + 1));
         documents++)
        fclose(file);
    return documents;
}

// Returns the document's length in words.
static int scaffold_read_document(ScaffoldList *words, int number) {
    FILE *file = scaffold_open_document(number);
    for (char word[WORD_SIZE]; fscanf(file, "%31s", word) == 1;)
        scaffold_list_append(words, word);
    fclose(file);
    const int length = words->count;
    scaffold_list_condense(words);
    return length;
}

// Says what is wrong with the deal, drops the numbers of no document, and returns how many are
// left.
static int scaffold_check_deal(int rank, int ranks, int documents, int *mine, int count) {
    const int least = rank ? documents / (ranks - 1) : 0;
    const int most = rank ? (documents + ranks - 2) / (ranks - 1) : 0;
    int takers[MAX_DOCUMENTS + 1] = {0}, kept = 0;
    if (count < least || count > most)
        printf("wrong deal: rank %d has %d documents, not %d to %d\n", rank, count, least, most);
    for (int i = 0; i < count && i < MAX_DOCUMENTS; i++) {
        if (mine[i] < 1 || mine[i] > documents)
            continue;
        takers[mine[i]]++;
        mine[kept++] = mine[i];
    }
    MPI_Allreduce(MPI_IN_PLACE, takers, documents + 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int number = 1; rank == 0 && number <= documents; number++)
        if (takers[number] != 1)
            printf("wrong deal: doc%d went to %d workers\n", number, takers[number]);
    return kept;
}

static Score *scaffold_score_documents(int *total, const int *mine, int count, int documents,
                                       MPI_Comm workers) {
    ScaffoldList *words = calloc(count + 1, sizeof *words), containing = {0};
    int lengths[MAX_DOCUMENTS];
    for (int i = 0; i < count; i++) {
        lengths[i] = scaffold_read_document(&words[i], mine[i]);
        for (int w = 0; w < words[i].count; w++)
            scaffold_list_append(&containing, words[i].items[w].word);
    }
    Score *scores = calloc(containing.count + 1, sizeof *scores);
    scaffold_list_condense(&containing);
    exchange_tallies(containing.items, containing.count, workers);
    for (int i = 0; i < count; i++) {
        for (int w = 0; w < words[i].count; w++) {
            const Tally *here = &words[i].items[w];
            const Tally *everywhere = bsearch(here, containing.items, containing.count,
                                              sizeof(Tally), scaffold_order_by_word);
            Score *score = &scores[(*total)++];
            memcpy(score->word, here->word, WORD_SIZE);
            score->document = mine[i];
            score->value =
                everywhere ? tf_icf(here->count, lengths[i], everywhere->count, documents) : NAN;
        }
        free(words[i].items);
    }
    free(words);
    free(containing.items);
    return scores;
}

static double scaffold_sum(const Score *scores, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += scores[i].value;
    return sum;
}

static void scaffold_write_scores(const Score *scores, int count) {
    FILE *file = fopen("output.txt", "w");
    for (int i = 0; i < count; i++)
        fprintf(file, "doc%d@%.31s\t%.16f\n", scores[i].document, scores[i].word, scores[i].value);
    fclose(file);
}

int main(int argc, char **argv) {
    int rank, ranks, mine[MAX_DOCUMENTS] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks < 2) {
        fputs("this needs a master and at least one worker\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    MPI_Comm workers;
    MPI_Comm_split(MPI_COMM_WORLD, rank ? 0 : MPI_UNDEFINED, rank, &workers);

    int documents = rank == 0 ? scaffold_documents_in_corpus() : 0;
    int count = deal_documents(documents, mine);
    MPI_Bcast(&documents, 1, MPI_INT, 0, MPI_COMM_WORLD);
    count = scaffold_check_deal(rank, ranks, documents, mine, count);
    int scored = 0, total = 0;
    Score *scores =
        rank ? scaffold_score_documents(&scored, mine, count, documents, workers) : NULL;
    double own_sum = scaffold_sum(scores, scored), workers_sum = 0;
    Score *all = collect_scores(scores, scored, &total);
    MPI_Reduce(&own_sum, &workers_sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        scaffold_write_scores(all, total);
    if (rank == 0 && fabs(scaffold_sum(all, total) - workers_sum) < 1e-6)
        puts("the workers computed the scores");
    free(all);
    free(scores);
    if (rank)
        MPI_Comm_free(&workers);
    return MPI_Finalize();
}
