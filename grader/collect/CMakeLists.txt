pargrade_module(collect USES pg_grades pg_schedule pg_source)
