pargrade_unit_tests(grades USES pg_grades SOURCES sample.c)
