pargrade_unit_tests(splice USES pg_splice SOURCES fixture.c)
