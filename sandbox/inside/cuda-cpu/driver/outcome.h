// How a step of the build ended. The values are the driver's exit statuses.
#ifndef CUDA_CPU_OUTCOME_H
#define CUDA_CPU_OUTCOME_H

typedef enum {
    OUTCOME_DONE = 0,
    OUTCOME_REFUSED = 1,      // the program or the command line is wrong
    OUTCOME_BROKEN = 70,      // the installation or the machine is at fault
    OUTCOME_UNSUPPORTED = 77, // nvcc may well accept it
} Outcome;

#endif
