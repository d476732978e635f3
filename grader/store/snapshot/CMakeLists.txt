pargrade_module(snapshot USES pg_base)
