add_executable(pargrade-workers workers.c)
pargrade_inside(pargrade-workers)
