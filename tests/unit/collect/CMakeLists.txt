pargrade_unit_tests(collect USES pg_collect)
