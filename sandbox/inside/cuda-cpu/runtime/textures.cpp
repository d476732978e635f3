// Texture and surface objects, as the programming guide's "Texture Fetching" defines them.
#include "../include/pargrade/texture_fetch.hpp"
#include "allowance.hpp"
#include "arrays.hpp"
#include "block.hpp"
#include "regions.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace pargrade_cuda {
namespace {

constexpr int steps_of_a_fetch = 3;

struct Texture {
    cudaArray memory; // its start is null once the object is destroyed
    cudaTextureDesc manner;
    size_t texel_size;
    const char *last_texel; // a GPU does not hold a resource to its allocation, but would not crash
};

// An object is its place in this list, counted from 1.
std::vector<Texture> &textures() {
    static auto *all = new std::vector<Texture>;
    return *all;
}

bool texture_exists(cudaTextureObject_t object) {
    return object - 1 < textures().size() && textures()[object - 1].memory.start;
}

inline const Texture &texture_in_use(cudaTextureObject_t object, Site site) {
    const Region *region =
        texture_exists(object) ? region_at(textures()[object - 1].memory.start) : nullptr;
    if (!region || region->freed)
        stop_on_finding({"a texture or surface is used that was never created, has been destroyed, "
                         "or whose memory has been freed",
                         frames_from(site)});
    return textures()[object - 1];
}

cudaArray memory_of(const cudaResourceDesc &resource) {
    const auto &linear = resource.res.linear;
    const auto &rows = resource.res.pitch2D;
    if (resource.resType == cudaResourceTypeArray)
        return resource.res.array.array ? *resource.res.array.array : cudaArray{};
    if (resource.resType == cudaResourceTypePitch2D)
        return {static_cast<char *>(rows.devPtr),
                rows.desc,
                rows.pitchInBytes,
                {rows.width, rows.height, 1}};
    cudaArray row = {
        static_cast<char *>(linear.devPtr), linear.desc, linear.sizeInBytes, {0, 1, 1}};
    row.sizes[0] = row.pitch / std::max<size_t>(row.element_size(), 1);
    return row;
}

cudaError_t create_texture(const Call &call, cudaTextureObject_t *out,
                           const cudaResourceDesc &resource, const cudaTextureDesc &manner) {
    cudaArray memory = memory_of(resource);
    const Region *region = region_at(memory.start);
    if (!region || region->freed || !memory.element_size() || !memory.sizes[0] || !memory.sizes[1])
        return call.fail(cudaErrorInvalidValue, "the resource is empty, or not in device memory");
    if (memory.channels.f == cudaChannelFormatKindFloat && memory.channels.x != 32)
        stop_unsupported("textures of half precision");
    textures().push_back({memory, manner, memory.element_size(),
                          region->start + region->size - memory.element_size()});
    return call.give(out, textures().size());
}

cudaError_t destroy_texture(cudaTextureObject_t object) {
    if (texture_exists(object))
        textures()[object - 1].memory.start = nullptr;
    return cudaSuccess;
}

// -1 for the border. Wrapping and mirroring need normalized coordinates.
inline long texel_index(const Texture &texture, int axis, long index) {
    auto size = static_cast<long>(texture.memory.sizes[axis]);
    cudaTextureAddressMode mode = texture.manner.addressMode[axis];
    if (index >= 0 && index < size)
        return index;
    if (mode == cudaAddressModeBorder)
        return -1;
    if (mode == cudaAddressModeClamp || !texture.manner.normalizedCoords)
        return index < 0 ? 0 : size - 1;
    long turn = (index % (2 * size) + 2 * size) % (2 * size);
    return mode == cudaAddressModeWrap || turn < size ? turn % size : 2 * size - 1 - turn;
}

const char *texel_at(const Texture &texture, const long index[3]) {
    if ((index[0] | index[1] | index[2]) < 0)
        return nullptr;
    const char *texel = texture.memory.at(index[0] * texture.texel_size, index[1], index[2]);
    return texel <= texture.last_texel ? texel : nullptr;
}

template <class T> float channel_as(const char *texel, size_t channel, float scale) {
    T value;
    memcpy(&value, texel + channel * sizeof value, sizeof value);
    return scale == 1 ? value : std::max(value / scale, -1.F);
}

inline float channel_of(const Texture &texture, const char *texel, size_t channel) {
    const cudaChannelFormatDesc &channels = texture.memory.channels;
    if (!texel)
        return texture.manner.borderColor[channel];
    if (channels.f == cudaChannelFormatKindFloat)
        return channel_as<float>(texel, channel, 1);
    if (channels.f == cudaChannelFormatKindSigned)
        return channels.x == 8 ? channel_as<int8_t>(texel, channel, INT8_MAX)
                               : channel_as<int16_t>(texel, channel, INT16_MAX);
    return channels.x == 8 ? channel_as<uint8_t>(texel, channel, UINT8_MAX)
                           : channel_as<uint16_t>(texel, channel, UINT16_MAX);
}

// The texel before the place, and how far the place lies towards the next, in 256ths as on a GPU.
struct Sample {
    long index[3];
    float beyond[3];
};

// A float that large has no bits left for a fraction, so the sum is rounded.
inline float in_256ths(float share) {
    constexpr float large = 1 << 23;
    return (share * 256 + large - large) / 256;
}

inline Sample sample_at(const Texture &texture, const TexturePlace &place, bool blends) {
    const size_t *sizes = texture.memory.sizes;
    Sample sample = {{0, 0, std::min<long>(std::max(place.index, 0), long(sizes[2]) - 1)}, {}};
    if (!place.dimensions)
        sample.index[0] = static_cast<size_t>(place.index) < sizes[0] ? place.index : -1;
    for (int axis = 0; axis < place.dimensions; axis++) {
        bool scaled = texture.manner.normalizedCoords || place.on_cube;
        float at = place.at[axis] * (scaled ? float(long(sizes[axis])) : 1) - (blends ? 0.5F : 0);
        if (place.on_cube)
            at = std::min(std::max(at, 0.F), float(long(sizes[axis]) - 1));
        at = at > -1e9F ? std::min(at, 1e9F) : -1e9F;
        long whole = static_cast<long>(at);
        sample.index[axis] = whole -= static_cast<float>(whole) > at;
        if (blends)
            sample.beyond[axis] = in_256ths(at - static_cast<float>(whole));
    }
    return sample;
}

// Each bit of `corner` says whether to go on to the next texel along that axis.
inline const char *corner_texel(float *weight, const Texture &texture, Sample sample,
                                int dimensions, unsigned corner) {
    *weight = 1;
    for (int axis = 0; axis < dimensions; axis++) {
        bool next = corner >> axis & 1;
        sample.index[axis] = texel_index(texture, axis, sample.index[axis] + next);
        *weight *= next ? sample.beyond[axis] : 1 - sample.beyond[axis];
    }
    return texel_at(texture, sample.index);
}

} // namespace

void texture_fetch(void *out, size_t size, cudaTextureObject_t object, TexturePlace place) {
    const Texture &texture = texture_in_use(object, CALLER);
    const cudaChannelFormatDesc &channels = texture.memory.channels;
    bool floats = channels.f == cudaChannelFormatKindFloat ||
                  (texture.manner.readMode == cudaReadModeNormalizedFloat && channels.x < 32);
    bool blends = floats && texture.manner.filterMode == cudaFilterModeLinear;
    if (in_kernel)
        allowance_spend(steps_of_a_fetch);
    Sample sample = sample_at(texture, place, blends);
    float result[4] = {}, weight;
    for (unsigned corner = 0; corner < (blends ? 1U << place.dimensions : 1); corner++) {
        const char *texel = corner_texel(&weight, texture, sample, place.dimensions, corner);
        if (!floats && texel)
            memcpy(result, texel, texture.texel_size);
        for (size_t i = 0; floats && weight > 0 && i * channels.x < texture.texel_size * 8; i++)
            result[i] += weight * channel_of(texture, texel, i);
        if (weight == 1)
            break;
    }
    if (size == sizeof(float))
        memcpy(out, result, sizeof(float));
    else
        memcpy(out, result, std::min(size, sizeof result));
}

// By the table "Cubemap Fetch" of the programming guide.
TexturePlace cube_place(float x, float y, float z, int cube) {
    float major = std::max({std::abs(x), std::abs(y), std::abs(z)});
    int face = std::abs(x) == major ? x < 0 : std::abs(y) == major ? 2 + (y < 0) : 4 + (z < 0);
    const float across[] = {-z, z, x, x, x, -x}, down[] = {-y, -y, z, -z, -y, -y};
    return {
        2, {(across[face] / major + 1) / 2, (down[face] / major + 1) / 2}, 6 * cube + face, true};
}

void *surface_cell(cudaSurfaceObject_t object, size_t size, int x, int y,
                   cudaSurfaceBoundaryMode mode) {
    const cudaArray &memory = texture_in_use(object, CALLER).memory;
    int near_x = std::max(0, std::min(x, static_cast<int>(memory.pitch - size)));
    int near_y = std::max(0, std::min(y, static_cast<int>(memory.sizes[1]) - 1));
    bool inside = near_x == x && near_y == y;
    if (!inside && mode == cudaBoundaryModeTrap)
        stop_on_finding({format("out of bounds: byte %d of row %d lies outside the surface", x, y),
                         frames_from(CALLER)});
    return inside || mode == cudaBoundaryModeClamp ? memory.at(near_x, near_y, 0) : nullptr;
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *out, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *manner, const cudaResourceViewDesc *) {
    API_CALL;
    return create_texture(call, out, *resource, *manner);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
    API_CALL;
    return destroy_texture(object);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *out, const cudaResourceDesc *resource) {
    API_CALL;
    return create_texture(call, out, *resource, {});
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
    API_CALL;
    return destroy_texture(object);
}
