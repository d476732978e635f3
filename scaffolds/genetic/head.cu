#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <cuda_runtime.h>

// Wrap CUDA calls in this to stop at the first error.
#define CHECK(call)                                                                                \
    do {                                                                                           \
        const cudaError_t check_status = (call);                                                   \
        if (check_status != cudaSuccess) {                                                         \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(check_status));  \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

// A genome is features + 1 genes, each from -MAX_GENE to MAX_GENE: the weights, then the bias.
constexpr int MAX_GENE = 100, MAX_FEATURES = 16, TOURNAMENT = 3;

// Every pointer is to device memory.
struct Samples {
    int count, features;
    const int *x;     // x[j * count + i] is feature j of sample i; from -100 to 100
    const int *label; // 0 or 1
};

struct Population {
    int size, length; // individuals, and genes in each
    int *genes;       // genes[i * length + j] is gene j of individual i
};

// A counter-based generator: a draw depends only on its arguments, so no thread needs any state,
// and it does not matter which thread makes the draw, or when.
struct Dice {
    uint32_t seed, generation;

    // From 0 to sides - 1.
    __host__ __device__ int roll(int individual, int slot, int sides) const {
        const uint64_t bits = mix(mix(uint64_t(seed) << 32 | generation) +
                                  (uint64_t(individual) << 32 | uint32_t(slot)));
        return (bits >> 32) * sides >> 32;
    }

    __host__ __device__ static uint64_t mix(uint64_t bits) {
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
        return bits ^ bits >> 31;
    }
};

// The slots that selection and crossover use; yours start at FREE_SLOT.
constexpr int SELECTION_SLOT = 0, CROSSOVER_SLOT = 2 * TOURNAMENT, FREE_SLOT = 100;

void evaluate(Population population, Samples samples, int *fitness);
void select_parents(const int *fitness, int size, Dice dice, int *parents);
void cross_over(Population population, const int *parents, Dice dice, Population children);
void evolve(Samples samples, uint32_t seed, int *best);
