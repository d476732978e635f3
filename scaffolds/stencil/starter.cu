// Your kernels go here.

// Each function makes one step. `in` and `out` are separate grids in device memory.
void stencil_1d(const float *in, float *out, int nx, Weights1D weights) {}

void stencil_2d(const float *in, float *out, int nx, int ny, Weights2D weights) {}

void stencil_3d(const float *in, float *out, int nx, int ny, int nz, Weights3D weights) {}
