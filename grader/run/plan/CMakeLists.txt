pargrade_module(plan USES pg_judge pg_schedule pg_source)
