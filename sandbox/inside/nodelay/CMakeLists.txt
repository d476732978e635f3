add_library(pargrade-nodelay SHARED nodelay.c)
pargrade_inside(pargrade-nodelay)
