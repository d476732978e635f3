pargrade_module(trial USES pg_assess pg_collect)
