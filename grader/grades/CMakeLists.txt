pargrade_module(grades USES pg_course)
