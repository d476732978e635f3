pargrade_unit_tests(match USES pg_match SOURCES judge.c)
