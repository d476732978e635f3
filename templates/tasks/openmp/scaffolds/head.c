#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
