pargrade_unit_tests(source USES pg_source)
