#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 32, MAX_DOCUMENTS = 1000 };

// Neither of these holds a pointer, so both can be sent as MPI_BYTE.
typedef struct {
    char word[WORD_SIZE];
    int count;
} Tally;

typedef struct {
    char word[WORD_SIZE];
    int document;
    double value;
} Score;

int deal_documents(int documents, int *mine);
void exchange_tallies(Tally *tallies, int count, MPI_Comm workers);
double tf_icf(int occurrences, int length, int containing, int documents);
Score *collect_scores(const Score *mine, int count, int *total);
