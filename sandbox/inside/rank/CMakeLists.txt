add_executable(pargrade-rank rank.c)
pargrade_inside(pargrade-rank)
