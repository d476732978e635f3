// Library calls that mean something else inside a kernel.
#pragma once

#pragma redefine_extname printf pargrade_cuda_printf
#pragma redefine_extname clock pargrade_cuda_clock
#pragma redefine_extname malloc pargrade_cuda_malloc
#pragma redefine_extname __assert_fail pargrade_cuda_assert_fail
