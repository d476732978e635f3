// cuRAND in kernels: XORWOW and Philox, which give the numbers that they give on a GPU.
#pragma once
#ifdef __NVCC__
#pragma GCC system_header
#endif

#include "curand.h"

#include <math.h>

namespace pargrade_cuda {

// Normal numbers come in pairs.
struct SpareNormals {
    int has_float, has_double;
    float spare_float;
    double spare_double;
};

struct Xorwow {
    unsigned words[5];

    PARGRADE_INLINE unsigned step() {
        unsigned mixed = words[0] ^ words[0] >> 2, last = words[4];
        words[0] = words[1], words[1] = words[2], words[2] = words[3], words[3] = last;
        return words[4] = last ^ last << 4 ^ mixed ^ mixed << 1;
    }
};

// The state after `count` times 2^`scale` steps.
Xorwow xorwow_ahead(Xorwow state, unsigned long long count, unsigned scale);

constexpr unsigned xorwow_increment = 362437, xorwow_sequence_scale = 67;
constexpr float per_word = 2.3283064e-10F;

inline float uniform_from(unsigned word) {
    return (float)word * per_word + per_word / 2;
}
inline double uniform_from(unsigned low, unsigned high) {
    return ldexp((double)(low ^ (unsigned long long)high << 21), -53) + ldexp(1., -54);
}
template <class Pair, class T> Pair box_muller(T uniform, T angle) {
    T radius = sqrt(-2 * log(uniform));
    return {T(radius * sin(angle)), T(radius * cos(angle))};
}

} // namespace pargrade_cuda

typedef struct curandStateXORWOW {
    unsigned counter;
    pargrade_cuda::Xorwow shifts;
    pargrade_cuda::SpareNormals normals;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStatePhilox4_32_10 {
    unsigned long long key, sequence, position;
    pargrade_cuda::SpareNormals normals;
} curandStatePhilox4_32_10_t;

PARGRADE_INLINE void skipahead(unsigned long long count, curandState *state) {
    state->shifts = pargrade_cuda::xorwow_ahead(state->shifts, count, 0);
    state->counter += (unsigned)count * pargrade_cuda::xorwow_increment;
}
PARGRADE_INLINE void skipahead_sequence(unsigned long long count, curandState *state) {
    state->shifts =
        pargrade_cuda::xorwow_ahead(state->shifts, count, pargrade_cuda::xorwow_sequence_scale);
}
PARGRADE_INLINE void curand_init(unsigned long long seed, unsigned long long sequence,
                                 unsigned long long offset, curandState *state) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49) * 1099087573U;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
    curandState made = {
        6615241 + low + high,
        {{123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}},
        {}};
    skipahead_sequence(sequence, &made);
    skipahead(offset, &made);
    *state = made;
}
PARGRADE_INLINE unsigned curand(curandState *state) {
    return state->shifts.step() + (state->counter += pargrade_cuda::xorwow_increment);
}
PARGRADE_INLINE double curand_uniform_double(curandState *state) {
    unsigned low = curand(state);
    return pargrade_cuda::uniform_from(low, curand(state));
}

PARGRADE_INLINE void curand_init(unsigned long long seed, unsigned long long sequence,
                                 unsigned long long offset, curandStatePhilox4_32_10_t *state) {
    *state = {seed, sequence, offset, {}};
}
inline unsigned curand(curandStatePhilox4_32_10_t *state) {
    unsigned long long position = state->position++, key = state->key, sequence = state->sequence;
    uint4 words = {unsigned(position / 4), unsigned(position / 4 >> 32), unsigned(sequence),
                   unsigned(sequence >> 32)};
    for (unsigned round = 0; round < 10; round++) {
        unsigned long long first = 0xD2511F53ULL * words.x, second = 0xCD9E8D57ULL * words.z;
        words = {unsigned(second >> 32) ^ words.y ^ (unsigned(key) + round * 0x9E3779B9),
                 unsigned(second),
                 unsigned(first >> 32) ^ words.w ^ (unsigned(key >> 32) + round * 0xBB67AE85),
                 unsigned(first)};
    }
    return position & 2 ? (position & 1 ? words.w : words.z) : (position & 1 ? words.y : words.x);
}
PARGRADE_INLINE double curand_uniform_double(curandStatePhilox4_32_10_t *state) {
    return ldexp(curand(state) + 1., -32);
}
PARGRADE_INLINE uint4 curand4(curandStatePhilox4_32_10_t *state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

template <class State> PARGRADE_INLINE float curand_uniform(State *state) {
    return pargrade_cuda::uniform_from(curand(state));
}
PARGRADE_INLINE float4 curand_uniform4(curandStatePhilox4_32_10_t *state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}
template <class State> PARGRADE_INLINE float2 curand_normal2(State *state) {
    constexpr float turn = pargrade_cuda::per_word * 6.2831855F;
    float uniform = curand_uniform(state);
    return pargrade_cuda::box_muller<float2>(uniform, (float)curand(state) * turn + turn / 2);
}
template <class State> PARGRADE_INLINE double2 curand_normal2_double(State *state) {
    uint4 words = {curand(state), curand(state), curand(state), curand(state)};
    return pargrade_cuda::box_muller<double2>(pargrade_cuda::uniform_from(words.x, words.y),
                                              pargrade_cuda::uniform_from(words.z, words.w) * 2 *
                                                  M_PI);
}

#define PARGRADE_NORMAL(suffix, T)                                                                 \
    template <class State> PARGRADE_INLINE T curand_normal##suffix(State *state) {                 \
        if (!(state->normals.has_##T ^= 1))                                                        \
            return state->normals.spare_##T;                                                       \
        T##2 pair = curand_normal2##suffix(state);                                                 \
        state->normals.spare_##T = pair.y;                                                         \
        return pair.x;                                                                             \
    }
PARGRADE_NORMAL(, float)
PARGRADE_NORMAL(_double, double)
