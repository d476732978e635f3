#include "../include/curand_kernel.h"
#include "counting.hpp"
#include "later.hpp"

#include <vector>

// cuRAND's default order takes its results in turn from this many sequences.
struct curandGenerator_st {
    static constexpr size_t sequences = 4096;
    bool on_host;
    cudaStream_t stream;
    unsigned long long seed;
    size_t next;
    std::vector<curandState> states; // empty until they are needed
};

namespace pargrade_cuda {
namespace {

constexpr unsigned state_bits = 160, most_scale = xorwow_sequence_scale + 64;

// XORWOW is linear, so a leap is known by what it makes of each bit of the state.
struct Leap {
    Xorwow of_bit[state_bits];

    Xorwow apply(const Xorwow &state) const {
        Xorwow result = {};
        for (unsigned word = 0; word < 5; word++)
            for (unsigned left = state.words[word]; left; left &= left - 1)
                for (unsigned i = 0; i < 5; i++)
                    result.words[i] ^= of_bit[word * 32 + __builtin_ctz(left)].words[i];
        return result;
    }
};

// Leap i takes 2^i steps.
const Leap *make_leaps() {
    auto *leaps = new Leap[most_scale]();
    for (unsigned bit = 0; bit < state_bits; bit++) {
        leaps[0].of_bit[bit].words[bit / 32] = 1U << bit % 32;
        leaps[0].of_bit[bit].step();
    }
    for (unsigned i = 1; i < most_scale; i++)
        for (unsigned bit = 0; bit < state_bits; bit++)
            leaps[i].of_bit[bit] = leaps[i - 1].apply(leaps[i - 1].of_bit[bit]);
    return leaps;
}

// A new seed does not go back to the start: the generator keeps its place.
curandState *next_state(curandGenerator_st &generator, size_t words_per_draw) {
    constexpr size_t count = curandGenerator_st::sequences;
    for (size_t i = generator.states.size(); i < count; i++) {
        generator.states.emplace_back();
        size_t draws = generator.next / count + (i < generator.next % count);
        curand_init(generator.seed, i, draws * words_per_draw, &generator.states.back());
    }
    return &generator.states[generator.next++ % count];
}

// `draw` gives one number or a pair of them.
template <class T, class Draw>
curandStatus_t generate(curandGenerator_t generator, T *out, size_t count, Draw draw) {
    using Drawn = decltype(draw(nullptr));
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (count * sizeof(T) % sizeof(Drawn))
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    require_not_capturing(generator->stream);
    std::vector<Drawn> numbers(count * sizeof(T) / sizeof(Drawn));
    count_library_work(generator->on_host ? 0 : 32 * count);
    for (Drawn &number : numbers)
        number = draw(next_state(*generator, sizeof number / sizeof(unsigned)));
    if (cudaMemcpyAsync(out, numbers.data(), count * sizeof(T),
                        generator->on_host ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice,
                        generator->stream))
        stop_on_finding({"cuRAND is given a buffer that is too short, or not device memory",
                         frames_from(CALLER)});
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t create_generator(curandGenerator_t *out, bool on_host) {
    *out = new curandGenerator_st{on_host, nullptr, 0, 0, {}};
    return CURAND_STATUS_SUCCESS;
}

} // namespace

Xorwow xorwow_ahead(Xorwow state, unsigned long long count, unsigned scale) {
    static const Leap *leaps = make_leaps();
    for (; count; count &= count - 1)
        state = leaps[scale + __builtin_ctzll(count)].apply(state);
    return state;
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

curandStatus_t curandCreateGenerator(curandGenerator_t *out, curandRngType_t) {
    LIBRARY_CALL;
    return create_generator(out, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *out, curandRngType_t) {
    LIBRARY_CALL;
    return create_generator(out, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    LIBRARY_CALL;
    delete generator;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    LIBRARY_CALL;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    LIBRARY_CALL;
    generator->seed = seed;
    generator->states.clear();
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t count) {
    LIBRARY_CALL;
    return generate(generator, out, count, [](curandState *state) { return curand(state); });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count) {
    LIBRARY_CALL;
    return generate(generator, out, count,
                    [](curandState *state) { return curand_uniform(state); });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count) {
    LIBRARY_CALL;
    return generate(generator, out, count,
                    [](curandState *state) { return curand_uniform_double(state); });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                    float mean, float deviation) {
    LIBRARY_CALL;
    return generate(generator, out, count, [=](curandState *state) {
        float2 pair = curand_normal2(state);
        return float2{pair.x * deviation + mean, pair.y * deviation + mean};
    });
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                          double mean, double deviation) {
    LIBRARY_CALL;
    return generate(generator, out, count, [=](curandState *state) {
        double2 pair = curand_normal2_double(state);
        return double2{pair.x * deviation + mean, pair.y * deviation + mean};
    });
}
