pargrade_python_tests(gpu)
pargrade_unit_tests(gpu USES pg_execute)
