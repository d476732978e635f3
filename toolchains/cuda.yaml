extends: [shared/openmpi]
sources: [.cu, .cpp, .cc, .c]
programs: [g++]
flags: [-O2, "-Xcompiler=-iquote,.,-idirafter,."]
debug_flags:
  - -Xcompiler=-gdwarf-4,-g1,-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge
link_flags: [-lm]
preload: ["{lent}/bin/libpargrade-witness.so"]
rank_environment:
  OMP_NUM_THREADS: "{threads}"
when:
  mpi:
    flags: [-DOMPI_SKIP_MPICXX, "-I{mpi_include}"]
    checking_flags: ["-I{lent}/mpi-buffers/pargrade_headers"]
    parts:
      mpi-buffers:
        for: build
        sources: [mpi-buffers]
        steps: [[cp, -r, mpi-buffers, out/pargrade_headers]]
    link_flags: ["-L{mpi_lib}", -lmpi, "-Xlinker=-rpath={mpi_lib}"]
  openmp:
    flags: [-Xcompiler=-fopenmp]
  gpu:
    programs: [nvcc, gcc, awk]
    search: [/usr/local/cuda/bin]
    install: install the CUDA Toolkit
    compiler: [nvcc]
    shims: {nvcc: [nvcc]}
    flags: ["-arch={gpu_arch}", "-I{cuda_include}"]
    # The observer can only stand between the program and a shared runtime.
    # -lineinfo is for compute-sanitizer. It changes no code, so all runs share one build.
    debug_flags: [-cudart=shared, -lineinfo]
    link_flags: ["-L{cuda_lib}"]
    preload: ["{lent}/gpu/observer.so"]
    environment:
      LD_LIBRARY_PATH: "{cuda_library_path}"
    rank_environment:
      CUDA_VISIBLE_DEVICES: "{gpu_uuids}"
      PARGRADE_CUPTI: "{cupti}"
    parts:
      gpu:
        for: run
        sources: [gpu, common]
        steps:
          - [sh, gpu/wrap.sh, "-I{cuda_include}"]
          - [gcc, -O2, -w, -shared, -fPIC, -D_GNU_SOURCE, -I., "-I{cuda_include}", "{sources}", wrappers.c, -ldl, -lpthread, -o, out/observer.so]
          - [nvcc, "-arch={gpu_arch}", gpu/check.cu, -o, out/gpu-check]
  gpu+shortcuts:
    rank_environment:
      PARGRADE_SHORTCUTS: "1"
  gpu+nccl:
    link_flags: ["-l:libnccl.so.2"]
    rank_environment:
      # A sandbox has no other network.
      NCCL_SOCKET_IFNAME: lo
      NCCL_IB_DISABLE: "1"
  shared-gpu:
    rank_environment:
      PARGRADE_CUDA_DEVICES: "{gpus}"
      # NCCL refuses two ranks on one card unless they seem to be on different hosts.
      NCCL_HOSTID: "rank-{rank}"
  memcheck:
    programs: [compute-sanitizer]
    wrapper: [compute-sanitizer, --tool=memcheck, --report-api-errors=no, --require-cuda-init=no, --show-backtrace=device,
              --print-limit=5, "{kernel_exclude}", kns=nccl, --log-file, "{root}/probe/rank-%q{PARGRADE_RANK}.sanitizer"]
  racecheck:
    programs: [compute-sanitizer]
    wrapper: [compute-sanitizer, --tool=racecheck, --require-cuda-init=no, --show-backtrace=device,
              --print-limit=20, "{kernel_exclude}", kns=nccl, --log-file, "{root}/probe/rank-%q{PARGRADE_RANK}.sanitizer"]
  initcheck:
    programs: [compute-sanitizer]
    wrapper: [compute-sanitizer, --tool=initcheck, --require-cuda-init=no, --show-backtrace=device,
              --print-limit=5, "{kernel_exclude}", kns=nccl, --log-file, "{root}/probe/rank-%q{PARGRADE_RANK}.sanitizer"]
  synccheck:
    programs: [compute-sanitizer]
    wrapper: [compute-sanitizer, --tool=synccheck, --require-cuda-init=no, --show-backtrace=device,
              --print-limit=5, "{kernel_exclude}", kns=nccl, --log-file, "{root}/probe/rank-%q{PARGRADE_RANK}.sanitizer"]
  unchecked:
    environment: {PARGRADE_CUDA_CPU_CHECKS: "0"}
  emulated+nccl:
    link_flags: [-lnccl]
  emulated:
    install: apt install g++
    # Only counting needs these. Named there, they would have the runtime built a second time.
    allowance: {memory: 400MiB} # what the race detector remembers
    compiler: ["{lent}/bin/pargrade-cuda-cpu"]
    shims:
      nvcc: ["{lent}/bin/pargrade-cuda-cpu"]
      cc: ["{lent}/bin/pargrade-cuda-cpu", --as, gcc]
      gcc: ["{lent}/bin/pargrade-cuda-cpu", --as, gcc]
      c++: ["{lent}/bin/pargrade-cuda-cpu", --as, g++]
      g++: ["{lent}/bin/pargrade-cuda-cpu", --as, g++]
    environment:
      PARGRADE_CUDA_CPU_SOURCES: "{lent}/cuda-cpu/cuda-cpu"
      PARGRADE_CUDA_CPU_RUNTIME: "{lent}/cuda-cpu/runtime"
      PARGRADE_CUDA_CPU_NVCC: /usr/local/cuda/bin/nvcc:/usr/bin/nvcc
    rank_environment:
      PARGRADE_CUDA_DEVICES: "{gpus}"
      PARGRADE_CUDA_TIME_LIMIT_MS: "{timeout_ms}"
    parts:
      cuda-cpu:
        for: build
        sources: [cuda-cpu, common, count]
        steps:
          - [env, "PARGRADE_CUDA_CPU_SOURCES={root}/work/cuda-cpu", "{lent}/bin/pargrade-cuda-cpu", --build-runtime, out/runtime]
          - [cp, -r, cuda-cpu, out/]
  emulated+counted:
    debug_flags: ["-Xcompiler=-fsanitize-coverage=trace-pc,-fno-omit-frame-pointer"]
    link_flags: [-Xlinker, --no-as-needed, -Xlinker, --allow-shlib-undefined,
                 "{lent}/bin/libpargrade-count.so", "-Xlinker=-rpath={lent}/bin"]
    preload: ["{lent}/bin/libpargrade-count.so"]
    rank_environment:
      PARGRADE_COUNT_PROGRAM: "{program}"
      PARGRADE_COUNT_RANKS: "{ranks}"
