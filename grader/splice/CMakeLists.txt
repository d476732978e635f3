pargrade_module(splice USES pg_base pg_course pg_source)
