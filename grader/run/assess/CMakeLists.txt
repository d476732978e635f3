pargrade_module(assess USES pg_plan)
