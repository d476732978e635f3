#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
