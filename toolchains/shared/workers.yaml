# Ranks without MPI, for a toolchain that wants them to be optional.
offers: [workers]
when:
  workers:
    launcher: ["{lent}/bin/pargrade-workers", "{ranks}"]
    rank_variable: PARGRADE_WORKER
    rank_environment:
      RANK: "{rank}"
      LOCAL_RANK: "{rank}"
      WORLD_SIZE: "{ranks}"
      MASTER_ADDR: 127.0.0.1
      MASTER_PORT: "{port}"
      WORKER_ADDRESSES: "{addresses}"
