when:
  # This stands first, so that it is loaded in front of the probe.
  mpi+counted:
    preload: ["{lent}/mpi-count/count-mpi.so"]
    parts:
      mpi-count:
        for: run
        sources: [count-mpi, count]
        steps:
          - [sh, -c, '"$0" -O2 -shared -fPIC -D_GNU_SOURCE -fno-omit-frame-pointer -I. count-mpi/*.c -ldl -o out/count-mpi.so', "{mpicc}"]
  mpi:
    programs: [gcc]
    launcher: ["{mpirun}", -np, "{ranks}", --oversubscribe, --bind-to, none, --stdin, none]
    rank_variable: OMPI_COMM_WORLD_RANK
    preload: ["{lent}/mpi-probe/probe.so"]
    environment:
      OMPI_CC: gcc
      OMPI_CXX: g++
      OMPI_ALLOW_RUN_AS_ROOT: "1"
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: "1"
      OMPI_MCA_pml: ob1
      OMPI_MCA_mpi_yield_when_idle: "1"
      # Crashes are the witness's to report.
      OMPI_MCA_opal_signal: ""
    parts:
      mpi-probe:
        for: run
        sources: [mpi, mpi-buffers, common]
        wrappers: ["{mpicc}", -E, -include, mpi.h, -x, c, /dev/null]
        steps:
          - ["{mpicc}", -O2, -shared, -fPIC, -I., "{sources}", wrappers.c, -o, out/probe.so]
  # This short cut stands early, so that any other choice of a launcher replaces it.
  shortcuts+mpi4:
    launcher: [env, "LD_PRELOAD={lent}/bin/libpargrade-nodelay.so",
               "{mpirun}", -np, "{ranks}", --oversubscribe, --bind-to, none, --stdin, none]
  mpi4:
    environment:
      OMPI_MCA_btl: self,vader
      OMPI_MCA_plm: isolated
      # MPI_Win_create on one rank needs osc's pt2pt, which Debian turns off.
      OMPI_MCA_osc: ^ucx
      OMPI_MCA_btl_vader_backing_directory: "{root}/probe"
      OMPI_MCA_odls_base_sigkill_timeout: "0"
  mpi5:
    environment:
      OMPI_MCA_btl: self,sm
      OMPI_MCA_btl_sm_backing_directory: "{root}/probe"
      PRTE_MCA_plm_ssh_agent: ""
      PRTE_MCA_odls_base_sigkill_timeout: "0"
    advice:
      - log: ["'MPI' has not been declared", "'MPI' does not name a type", "'MPI' is not a namespace"]
        say: >-
          Open MPI 5 no longer has the C++ bindings (MPI::). Use the C functions, such as
          MPI_Comm_rank, or choose an Open MPI 4 with "mpi:" in course.yaml.
  # Most of a short run is start-up. These leave out only what a job on one machine never uses, and
  # name what to leave out, so that an Open MPI with other components still has all it needs.
  mpi+shortcuts:
    environment:
      HWLOC_PLUGINS_PATH: /nonexistent
      HWLOC_COMPONENTS: -linuxio
    rank_environment:
      PARGRADE_SHORTCUTS: "1"
  mpi4+shortcuts:
    environment:
      OMPI_MCA_schizo: ^slurm,jsm,flux,singularity
      OMPI_MCA_pmix: ^flux,s1,s2,cray,isolated
      OMPI_MCA_ess: ^slurm,tm,lsf,alps,tool
      OMPI_MCA_ras: ^simulator,slurm,gridengine,tm,lsf,alps
      OMPI_MCA_rmaps: ^rank_file,resilient,mindist,ppr,seq
      OMPI_MCA_state: ^orted,novm,tool
      OMPI_MCA_errmgr: ^default_tool,default_orted
      OMPI_MCA_iof: ^tool,orted
      OMPI_MCA_coll: ^monitoring,adapt,han,sm,sync,hcoll,ucc
      OMPI_MCA_osc: ^monitoring,ucx
      OMPI_MCA_shmem: ^posix,sysv
      OMPI_MCA_reachable: ^netlink
      OMPI_MCA_regx: ^naive,reverse
      OMPI_MCA_odls: ^pspawn
      OMPI_MCA_mpool: ^hugepage
      PMIX_MCA_prm: ^slurm
      PMIX_MCA_gds: ^ds12,ds21
