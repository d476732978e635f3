#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <mpi.h>

enum { TRIPS = 11 }; // for each pair and size; the first is the warm-up

typedef struct {
    double mean, deviation; // in seconds
} Summary;

// Given: marks a message as having arrived at this rank.
void stamp(char *message);

void ping(int rank, const char *message, char *echo, int bytes, double *seconds);
void pong(int rank, char *buffer, int bytes);
Summary summarize(int rank, int ranks, const double *seconds);
