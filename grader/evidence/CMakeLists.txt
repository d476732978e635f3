pargrade_module(evidence USES pg_base)
