install: apt install build-essential
# Not -I., with which a student's file could stand in for a system header.
flags: [-O2, -iquote, ., -idirafter, .]
debug_flags:
  # With DWARF 5, addr2line 2.40 gives the head's lines the answer's name.
  - -gdwarf-4
  - -g1
  # Without these, the optimiser merges call sites and feedback names the wrong line.
  - -fno-optimize-sibling-calls
  - -fno-crossjumping
  - -fno-tree-tail-merge
link_flags: [-lm]
shims: {cc: [gcc], gcc: [gcc], c++: [g++], g++: [g++]}
preload: ["{lent}/bin/libpargrade-witness.so"]
rank_environment:
  OMP_NUM_THREADS: "{threads}"
when:
  mpi:
    checking_flags: ["-I{lent}/mpi-buffers/pargrade_headers"]
    literal_flags: [-Og, -fno-tree-vectorize, --param=logical-op-non-short-circuit=0]
    parts:
      mpi-buffers:
        for: build
        sources: [mpi-buffers]
        steps: [[cp, -r, mpi-buffers, out/pargrade_headers]]
  openmp:
    flags: [-fopenmp]
    link_flags: [-fopenmp]
    rank_environment: {OMP_DYNAMIC: "false"}
  address:
    debug_flags: [-fsanitize=address, -fno-omit-frame-pointer]
    rank_environment:
      # MPI libraries leak by design, and the grader finds the lines itself.
      ASAN_OPTIONS: detect_leaks=0:symbolize=0:verify_asan_link_order=0:quarantine_size_mb=16
  undefined:
    debug_flags: [-fsanitize=undefined, -fno-sanitize-recover=all]
    rank_environment:
      UBSAN_OPTIONS: print_stacktrace=1:symbolize=0
  races:
    debug_flags:
      # Past the driver, which would link ThreadSanitizer's own runtime.
      - -Wp,-fsanitize=thread
      - -Wno-tsan
      - -U__SANITIZE_THREAD__
      # These would read what the source does not, and so make up races.
      - -fno-tree-loop-im
      - -fno-hoist-adjacent-loads
    link_flags: ["{lent}/bin/libpargrade-races.so", -Xlinker, "-rpath={lent}/bin"]
    preload: ["{lent}/bin/libpargrade-races.so"]
    # A thread that waits must be seen to sleep.
    rank_environment: {OMP_WAIT_POLICY: passive}
  counted:
    debug_flags: [-fsanitize-coverage=trace-pc, -fno-omit-frame-pointer]
    # It stands in front of functions of libgomp, which would then not seem to be needed. And a
    # compiler may link against an older C library than the one that the program runs with.
    link_flags: [-Xlinker, --no-as-needed, -Xlinker, --allow-shlib-undefined,
                 "{lent}/bin/libpargrade-count.so", -Xlinker, "-rpath={lent}/bin"]
    preload: ["{lent}/bin/libpargrade-count.so"]
    rank_environment:
      PARGRADE_COUNT_PROGRAM: "{program}"
      PARGRADE_COUNT_RANKS: "{ranks}"
      # On a busy machine, threads that spin for long would keep the one with the turn from a core.
      GOMP_SPINCOUNT: "3000"
