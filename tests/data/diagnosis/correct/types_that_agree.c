// ranks: 3
// expect: passed
// also: openmpi5
#include "suite.h"

#include <stddef.h>

static void columns(void) {
    double grid[6][6] = {{0}}, row[6];
    MPI_Datatype column, narrow;
    MPI_Request requests[2];
    MPI_Type_vector(6, 1, 6, MPI_DOUBLE, &column);
    MPI_Type_create_resized(column, 0, sizeof(double), &narrow);
    MPI_Type_commit(&column);
    MPI_Type_commit(&narrow);
    MPI_Irecv(&grid[0][0], 1, column, left, 0, WORLD, &requests[0]);
    MPI_Isend(&grid[0][4], 1, column, right, 0, WORLD, &requests[1]);
    for (int i = 0; i < 6; i++)
        grid[i][2] = grid[i][1] + grid[i][4] + 1;
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Scatter(grid, 1, narrow, row, 6, MPI_DOUBLE, 0, WORLD);
    MPI_Type_free(&column);
    MPI_Type_free(&narrow);
}

static void structs(void) {
    struct body { char tag; double mass; int id; } bodies[3] = {{0}};
    struct { double value; int place; } best = {1, 0};
    enum { RED, GREEN } colour = RED;
    MPI_Datatype type, parts[] = {MPI_CHAR, MPI_DOUBLE, MPI_INT};
    MPI_Aint places[] = {0, offsetof(struct body, mass), offsetof(struct body, id)};
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, places, parts, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(bodies, 3, type, 0, WORLD);
    MPI_Bcast(&bodies[0].tag, 1, type, 0, WORLD);
    MPI_Bcast(&colour, 1, MPI_INT, 0, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    MPI_Type_free(&type);
}

static void variables_by_address(void) {
    double low = 0;
    int steps = 0;
    MPI_Aint first, second;
    MPI_Datatype type, parts[] = {MPI_DOUBLE, MPI_INT};
    MPI_Get_address(&low, &first);
    MPI_Get_address(&steps, &second);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, second - first}, parts, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(&low, 1, type, 0, WORLD);
    MPI_Type_free(&type);
}

static void arrays_by_address(void) {
    static double one[8], other[8];
    double *first = one < other ? one : other, *second = one < other ? other : one;
    MPI_Aint places[2];
    MPI_Datatype pair, narrow;
    MPI_Get_address(first, &places[0]);
    MPI_Get_address(second, &places[1]);
    places[1] -= places[0];
    places[0] = 0;
    MPI_Type_create_hindexed_block(2, 1, places, MPI_DOUBLE, &pair);
    MPI_Type_create_resized(pair, 0, sizeof(double), &narrow);
    MPI_Type_commit(&narrow);
    MPI_Bcast(first, 8, narrow, 0, WORLD);
    MPI_Type_free(&narrow);
}

static void array_in_trailing_padding(void) {
    struct list { double weight; int length, items[0]; } *list = calloc(1, 64);
    MPI_Datatype type, parts[] = {MPI_DOUBLE, MPI_INT, MPI_INT};
    MPI_Aint places[] = {0, offsetof(struct list, length), offsetof(struct list, items)};
    MPI_Type_create_struct(3, (int[]){1, 1, 10}, places, parts, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(list, 1, type, 0, WORLD);
    MPI_Type_free(&type);
}

static void packed_and_bytes(void) {
    char packed[64];
    int end = 0;
    double real = 1;
    MPI_Pack(&x, 1, MPI_INT, packed, sizeof packed, &end, WORLD);
    MPI_Sendrecv(packed, end, MPI_PACKED, right, 0, &y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    MPI_Bcast(&real, sizeof real, MPI_BYTE, 0, WORLD);
    MPI_Sendrecv(NULL, 0, MPI_INT, right, 0, &real, 1, MPI_DOUBLE, left, 0, WORLD, IGNORE);
    MPI_Sendrecv(&(int){7}, 1, MPI_INT, right, 0, &y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    assert(y == 7);
}

int main(void) {
    start();
    columns();
    structs();
    variables_by_address();
    arrays_by_address();
    array_in_trailing_padding();
    packed_and_bytes();
    return finish();
}
