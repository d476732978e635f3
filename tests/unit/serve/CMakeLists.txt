pargrade_unit_tests(serve USES pg_app pg_grades pg_slurm)
