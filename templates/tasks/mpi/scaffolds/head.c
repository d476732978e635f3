#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
