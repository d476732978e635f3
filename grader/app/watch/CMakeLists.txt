pargrade_module(watch USES pg_class)
