pargrade_module(slurm USES pg_assess)
