pargrade_unit_tests(course USES pg_course SOURCES sample.c)
