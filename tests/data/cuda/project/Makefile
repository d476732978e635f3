# A sample project with CUDA, C++ and C units, separate compilation and an archive.
NVCC = nvcc
FLAGS = -O3 -g -lineinfo -std=c++14 -gencode arch=compute_80,code=sm_80 -ccbin g++ \
        -Xcompiler -Wall,-Wextra -Xptxas=-v -I. -DCOUNT=4

program: main.cpp kernels.o libparts.a
	$(NVCC) $(FLAGS) -rdc=true -o $@ main.cpp kernels.o -L. -lparts -L/usr/local/cuda/lib64 -lcudart -lm -Xlinker -z,now

libparts.a: factor.o print.c
	$(NVCC) -lib -o $@ $^

%.o: %.cu
	$(NVCC) $(FLAGS) -MMD -dc $<
