pargrade_module(class USES pg_assess pg_collect)
