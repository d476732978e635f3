"""What becomes of CUDA work on a machine that has no card."""

import json

from gpu_tasks import CUDA, NO_GPU, SUM, expect, grade, source

RIGHT = [{"name": "right", "args": "right", "expect": SUM}]


def test_grade_skips_unless_the_course_allows_emulation(course):
    status, student = grade(course.add_task(CUDA, RIGHT), source("kernels.cu"), env=NO_GPU)
    expect(student, "skipped", "emulate: true")
    assert (status, student["score"], student["max_score"]) == (3, None, 1)


def test_grade_says_that_it_emulated(course):
    course.write({"course.yaml": "gpus: {emulate: true}"}).add_task(CUDA, RIGHT)
    status, student = grade(course, source("kernels.cu"), env=NO_GPU)
    assert (status, student["score"], student["runs"][0]["emulated"]) == (0, 1, True)


def test_emulation_earns_no_speed_marks(course):
    speed = {"by": "reference", "scale": {"2": "100%", "4": "0%"}}
    answer = {"answer.cu": source("kernels.cu")}
    course.add_task(CUDA, [{**RIGHT[0], "speed": speed}], reference=answer)
    result = course.test(answer, env=NO_GPU)
    expect(result, "skipped", "the output was right", "not timed")
    assert (result["status"], result["score"], result["earned"]) == (3, None, 0)


def test_an_unsupported_feature_is_skipped_by_name(course):
    text = "#include <cufft.h>\ncufftHandle plan;\n" + source("kernels.cu")
    result = course.add_task(CUDA, RIGHT).test({"answer.cu": text}, env=NO_GPU)
    expect(result, "skipped", "cuFFT", "needs a real GPU")
    assert result["score"] is None


SPIN = """
__global__ void spin(int *p, long n) { for (long i = 0; i < n; i++) p[blockIdx.x] += i; }
int main(int, char **arguments) {
    int *p, blocks = atoi(arguments[1]);
    cudaMalloc(&p, 4 * blocks);
    cudaMemset(p, 0, 4 * blocks);
    for (int launch = 0; launch < 1000000; launch++)
        spin<<<blocks, 1>>>(p, atol(arguments[2]));
}
"""


def test_work_that_is_long_only_here_is_skipped_but_an_endless_block_times_out(course):
    shapes = {"huge": "1000000 100000", "many": "2 100000", "stuck": "2 1000000000000"}
    tests = [{"name": n, "args": a, "timeout": "1s", "expect": SUM} for n, a in shapes.items()]
    huge, many, stuck = course.add_task(CUDA, tests).test({"answer.cu": SPIN}, env=NO_GPU)["runs"]
    assert [run["verdict"] for run in (huge, many, stuck)] == ["skipped", "skipped", "timeout"]
    assert "spin would take about" in huge["message"]
    assert "still making progress" in many["message"]


# The kernel reads 40 million words, which is more than is checked under a limit of 400 ms.
LONG = """
__global__ void add(const int *p, int *sums, int rounds, char fault) {
    volatile __shared__ int parts[64];
    int sum = 0, lane = threadIdx.x;
    if (fault == 'o') sum = p[1024];
    if (fault == 'l') sums[1] += 1;
    for (int i = 0; i < rounds; i++) sum += p[i % 1024];
    parts[lane] = sum, parts[lane + 32] = 0;
    for (int step = 16; step; step /= 2) parts[lane] += parts[lane + step];
    if (lane == 0) atomicAdd(sums, parts[0] / 32 / (rounds / 1000));
}
int main(int, char **arguments) {
    int *p, *sums;
    char fault = arguments[1][0];
    cudaMallocManaged(&p, 4096), cudaMallocManaged(&sums, 8);
    for (int i = 0; i < 1024; i++) p[i] = 1;
    if (fault != 'u') sums[0] = 0;
    sums[1] = 0;
    add<<<25, 32>>>(p, sums, 50000, fault);
    cudaDeviceSynchronize();
    printf("%d\\n", *sums + (fault == 'w'));
}
"""


def test_a_run_that_is_too_long_for_the_checks_is_judged_without_them(course):
    wanted = {"timeout": "400ms", "expect": {"regex": "^25000$"}}
    names = ["right", "wrong", "unset", "overrun", "lost-update"]
    course.add_task(CUDA, [{"name": name, "args": name, **wanted} for name in names])
    right, wrong, unset, overrun, lost = course.test({"answer.cu": LONG}, env=NO_GPU)["runs"]
    expect(right, "passed")
    assert "only the first part of this run was checked" in right["warnings"][0]
    expect(wrong, "wrong_answer")
    expect(unset, "runtime_error", "answer.cu:10: the result depends on memory that was never set")
    expect(overrun, "runtime_error", "answer.cu:5: out of bounds")
    assert lost["verdict"] in ("runtime_error", "skipped")


def test_a_makefile_may_compile_and_link_with_the_host_compiler(course):
    files = {
        "Makefile": "app: main.o work.o\n\tg++ -o app $^ -L/usr/local/cuda/lib64 -lcudart\n"
        "main.o: main.c\n\tgcc -I/usr/local/cuda/include -c main.c\n"
        "work.o: work.cu\n\tnvcc -c work.cu\n",
        "main.c": "#include <cuda_runtime_api.h>\n#include <stdio.h>\nvoid work(int *);\n"
        "int main(void) { int *p; cudaMallocManaged((void **)&p, 4, cudaMemAttachGlobal);\n"
        'work(p); cudaDeviceSynchronize(); printf("%d\\n", *p); }\n',
        "work.cu": "__global__ void set(int *p) { *p = 7; }\n"
        'extern "C" void work(int *p) { set<<<1, 1>>>(p); }\n',
    }
    build = {"tool": "make", "target": "app", "student_files": True}
    task = {**CUDA, "submit": list(files), "build": build}
    course.add_task(task, [{"name": "seven", "expect": {"regex": "^7$"}}])
    expect(course.test(files, env=NO_GPU), "passed")


def test_a_notebook_is_a_hand_in(course):
    cell = {"cell_type": "code", "source": "%%cuda\n" + source("kernels.cu"), "outputs": []}
    folder = course.hand_in({"lab.ipynb": json.dumps({"nbformat": 4, "cells": [cell]})})
    expect(course.add_task(CUDA, RIGHT).test(folder / "lab.ipynb", env=NO_GPU), "passed")
