// How kernels read textures, and read and write surfaces.
#pragma once

#include "../cuda_runtime.h"
#include "entry.hpp"

namespace pargrade_cuda {

struct TexturePlace {
    int dimensions; // 0 for tex1Dfetch, which has only an index
    float at[3];
    int index; // or the layer
    bool on_cube = false;
};

void texture_fetch(void *out, size_t size, cudaTextureObject_t object, TexturePlace place);
// Where a direction meets a cube, whose faces are six layers.
TexturePlace cube_place(float x, float y, float z, int cube);
// Null outside the surface under cudaBoundaryModeZero. `x` counts bytes.
void *surface_cell(cudaSurfaceObject_t object, size_t size, int x, int y,
                   cudaSurfaceBoundaryMode mode);

template <class T> PARGRADE_INLINE T fetched(cudaTextureObject_t object, TexturePlace place) {
    T value;
    texture_fetch(&value, sizeof value, object, place);
    return value;
}

} // namespace pargrade_cuda

#define PARGRADE_PARAMETERS(...) __VA_ARGS__
#define PARGRADE_FETCH(name, parameters, ...)                                                      \
    template <class T>                                                                             \
    PARGRADE_INLINE T name(cudaTextureObject_t object, PARGRADE_PARAMETERS parameters) {           \
        return pargrade_cuda::fetched<T>(object, {__VA_ARGS__});                                   \
    }                                                                                              \
    template <class T>                                                                             \
    PARGRADE_INLINE void name(T *out, cudaTextureObject_t object,                                  \
                              PARGRADE_PARAMETERS parameters) {                                    \
        *out = pargrade_cuda::fetched<T>(object, {__VA_ARGS__});                                   \
    }

PARGRADE_FETCH(tex1Dfetch, (int index), 0, {}, index)
PARGRADE_FETCH(tex1D, (float x), 1, {x}, 0)
PARGRADE_FETCH(tex2D, (float x, float y), 2, {x, y}, 0)
PARGRADE_FETCH(tex3D, (float x, float y, float z), 3, {x, y, z}, 0)
PARGRADE_FETCH(tex1DLayered, (float x, int layer), 1, {x}, layer)
PARGRADE_FETCH(tex2DLayered, (float x, float y, int layer), 2, {x, y}, layer)
PARGRADE_FETCH(texCubemap, (float x, float y, float z), pargrade_cuda::cube_place(x, y, z, 0))
PARGRADE_FETCH(texCubemapLayered, (float x, float y, float z, int layer),
               pargrade_cuda::cube_place(x, y, z, layer))

template <class T>
PARGRADE_INLINE void surf2Dwrite(T value, cudaSurfaceObject_t object, int x, int y,
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    if (void *cell = pargrade_cuda::surface_cell(object, sizeof value, x, y, mode))
        *static_cast<T *>(cell) = value;
}
template <class T>
PARGRADE_INLINE T surf2Dread(cudaSurfaceObject_t object, int x, int y,
                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    void *cell = pargrade_cuda::surface_cell(object, sizeof(T), x, y, mode);
    return cell ? *static_cast<T *>(cell) : T();
}
template <class T>
PARGRADE_INLINE void surf2Dread(T *out, cudaSurfaceObject_t object, int x, int y,
                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    *out = surf2Dread<T>(object, x, y, mode);
}
