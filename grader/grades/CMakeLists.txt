pargrade_module(grades USES pg_judge pg_store)
