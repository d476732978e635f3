// Usage: generate SEED DOCUMENTS
// Writes a random corpus to input/, and its TF-ICF, computed serially, to expected/tf-icf.txt.
// Some words are far commoner than others, as in real text. One document is empty.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { VOCABULARY = 600, MAX_DOCUMENTS = 64, MAX_LENGTH = 500, EMPTY_DOCUMENT = 4 };

static char words[VOCABULARY][24];
static int counts[MAX_DOCUMENTS + 1][VOCABULARY], lengths[MAX_DOCUMENTS + 1];

// The last two letters spell the word's number, so no two are alike; neighbours differ in case only.
static void invent_words(void) {
    static const char *const marks[] = {"", "", "", "", "", "", ",", ".", "@x", "=2", "/3", "é"};
    for (int i = 0; i < VOCABULARY; i += 2) {
        char stem[8] = {0};
        for (int at = lrand48() % 6; at >= 0; at--)
            stem[at] = 'a' + lrand48() % 26;
        const char *mark = marks[lrand48() % (sizeof marks / sizeof *marks)];
        for (int upper = 0; upper < 2; upper++)
            sprintf(words[i + upper], "%c%s%s%c%c", (upper ? 'A' : 'a') + i % 26, stem, mark,
                    'a' + i / 26, 'a' + i % 26);
    }
}

static int write_document(int number) {
    static const char *const gaps[] = {" ", " ", " ", " ", " ", "  ", "\t", "\n", "\n\n", "\n  "};
    char path[32];
    sprintf(path, "input/doc%d", number);
    FILE *file = fopen(path, "w");
    if (!file)
        return 1;
    lengths[number] = number == EMPTY_DOCUMENT ? 0 : 1 + lrand48() % MAX_LENGTH;
    for (int i = 0; i < lengths[number]; i++) {
        const int word = VOCABULARY * pow(drand48(), 3);
        counts[number][word]++;
        fprintf(file, "%s%s", words[word], gaps[lrand48() % (sizeof gaps / sizeof *gaps)]);
    }
    return fclose(file) != 0;
}

int main(int argc, char **argv) {
    const int documents = argc == 3 ? atoi(argv[2]) : 0;
    if (documents < 1 || documents > MAX_DOCUMENTS)
        return 2;
    srand48(atol(argv[1]));
    mkdir("input", 0777);
    mkdir("expected", 0777);
    invent_words();
    for (int number = 1; number <= documents; number++)
        if (write_document(number))
            return 1;

    FILE *expected = fopen("expected/tf-icf.txt", "w");
    if (!expected)
        return 1;
    for (int word = 0; word < VOCABULARY; word++) {
        int containing = 0;
        for (int number = 1; number <= documents; number++)
            containing += counts[number][word] > 0;
        const double icf = log10((documents + 1.0) / (containing + 1.0));
        for (int number = 1; number <= documents; number++)
            if (counts[number][word])
                fprintf(expected, "doc%d@%s\t%.16f\n", number, words[word],
                        log10(1 + (double)counts[number][word] / lengths[number]) * icf);
    }
    return fclose(expected) != 0;
}
