pargrade_python_tests(gpu)
