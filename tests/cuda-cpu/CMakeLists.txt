pargrade_python_tests(cuda-cpu)
