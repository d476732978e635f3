pargrade_unit_tests(base)
