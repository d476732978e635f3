pargrade_module(splice USES pg_course pg_snapshot)
