pargrade_module(slurm USES pg_batch)
