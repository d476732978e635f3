extends: [shared/openmpi]
sources: [.cu, .cpp, .cc, .c]
programs: [g++]
flags: [-O2]
debug_flags:
  - -Xcompiler=-g1,-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge
link_flags: [-lm]
preload: ["{lent}/bin/libpargrade-witness.so"]
rank_environment:
  OMP_NUM_THREADS: "{threads}"
when:
  mpi:
    flags: [-DOMPI_SKIP_MPICXX, "-I{mpi_include}"]
    link_flags: ["-L{mpi_lib}", -lmpi, "-Xlinker=-rpath={mpi_lib}"]
  openmp:
    flags: [-Xcompiler=-fopenmp]
  nccl:
    link_flags: [-lnccl]
  gpu:
    programs: [nvcc]
    search: [/usr/local/cuda/bin]
    install: install the CUDA Toolkit
    compiler: [nvcc]
    shims: {nvcc: [nvcc]}
    flags: ["-arch={gpu_arch}"]
    rank_environment:
      CUDA_VISIBLE_DEVICES: "{gpu_uuids}"
  emulated:
    install: apt install g++
    compiler: ["{lent}/bin/pargrade-cuda-cpu"]
    shims: {nvcc: ["{lent}/bin/pargrade-cuda-cpu"]}
    environment:
      PARGRADE_CUDA_CPU_SOURCES: "{lent}/cuda-cpu/cuda-cpu"
      PARGRADE_CUDA_CPU_RUNTIME: "{lent}/cuda-cpu/runtime"
    rank_environment:
      PARGRADE_CUDA_DEVICES: "{gpus}"
    parts:
      cuda-cpu:
        for: build
        sources: [cuda-cpu, common]
        steps:
          - [env, "PARGRADE_CUDA_CPU_SOURCES={root}/work/cuda-cpu", "{lent}/bin/pargrade-cuda-cpu", --build-runtime, out/runtime]
          - [cp, -r, cuda-cpu, out/]
