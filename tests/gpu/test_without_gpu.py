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
    text = "#include <cublas_v2.h>\n" + source("kernels.cu")
    result = course.add_task(CUDA, RIGHT).test({"answer.cu": text}, env=NO_GPU)
    expect(result, "skipped", "cuBLAS", "needs a real GPU")
    assert result["score"] is None


def test_a_notebook_is_a_hand_in(course):
    cell = {"cell_type": "code", "source": "%%cuda\n" + source("kernels.cu"), "outputs": []}
    folder = course.hand_in({"lab.ipynb": json.dumps({"nbformat": 4, "cells": [cell]})})
    expect(course.add_task(CUDA, RIGHT).test(folder / "lab.ipynb", env=NO_GPU), "passed")
