extends: [shared/gcc, shared/openmpi]
sources: [.c]
programs: [gcc]
compiler: [gcc]
when:
  mpi:
    compiler: ["{mpicc}"]
