pargrade_module(model USES pg_base)
