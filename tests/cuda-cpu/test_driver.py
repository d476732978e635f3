"""pargrade-cuda-cpu takes nvcc's command lines, and tells mistakes from what it lacks."""

import re
import shutil

import pytest
from cuda_emulator import DRIVER, SOURCES, execute, nvcc, runtime
from cuda_samples import DATA, run


def compile_text(folder, text, *flags):
    (folder / "answer.cu").write_text(text)
    return nvcc("-c", "answer.cu", *flags, cwd=folder)


@pytest.mark.parametrize(
    "text, feature",
    [
        ("#include <cuda/std/span>", "libcu++"),
        ("#include <cufft.h>\ncufftHandle plan;", "cuFFT (cufftHandle)"),
        ("CUdeviceptr memory;", "the driver API (CUdeviceptr)"),
        ("texture<float, 2> image;", "textures (texture)"),
    ],
)
def test_a_real_feature_that_is_lacking_is_named(tmp_path, text, feature):
    result = compile_text(tmp_path, text + "\n")
    assert (result.returncode, result.stderr) == (77, f"pargrade-unsupported: {feature}\n")


@pytest.mark.parametrize(
    "text, words",
    [
        ("void f() { cudaDeviceSynchronise(); }", "cudaDeviceSynchronise"),
        ("void f() { ncclGroupStart(); }", "ncclGroupStart"),
        ("void f() { thrust::sort(0, 0); }", "'thrust' has not been declared"),
        ("#include <cuda_runtim.h>", "cuda_runtim.h"),
        ("int f(int texture) { return texture + nothing; }", "nothing"),
        ("__global__ void k(int *p) {} void f() { k<<<1, 1>>>(1.5); }", "cannot convert"),
        ("__global__ void k() {} void f() { k<<<1, 1>>(); }", "expected a launch"),
        ("__global__ void k() { __shared__ float s[20000]; }", "48 KiB"),
        ("__constant__ float table[20000];", "64 KiB"),
        ("__global__ void k(int n) { __shared__ float s[n]; }", "error"),
        ("__global__ void k(int *p) { return *p; }", "return-statement with a value"),
        ("__global__ void k(int n) { int a[n]; a[0] = 1; }", "variable length array"),
        (
            "struct P { int x; int size() const { return x; } }; "
            "__global__ void k(P *p) { p->x = p->size(); }",
            "'int P::size() const' is a host function",
        ),
        ("struct P { P(int) {} }; __device__ void f() { P p(1); }", "is a host function"),
        (
            "int g() { return 1; } inline __device__ int f() { return g(); } "
            "__global__ void k() { f(); }",
            "host function",
        ),
        ("int g() { return 1; } __global__ void k(int *p) { *p = g(); }", "host function"),
    ],
)
def test_a_mistake_is_a_compile_error_on_its_line(tmp_path, text, words):
    result = compile_text(tmp_path, f"// one\n\n{text}\n")
    assert result.returncode == 1
    assert "answer.cu:3:" in result.stderr and words in result.stderr
    assert "pargrade-unsupported" not in result.stderr
    assert not (tmp_path / "answer.o").exists()


@pytest.mark.parametrize(
    "header, call, status",
    [
        ("cublas_v2.h", "cublasSgem(0)", 1),
        ("cublas_v2.h", "cublasStrsm(0)", 0),
        ("curand_kernel.h", "curand_unifrom(0)", 1),
        ("cooperative_groups.h", "cooperative_groups::this_thread_blok()", 1),
        pytest.param("thrust/sort.h", "thrust::sortt(0, 0)", 1, marks=pytest.mark.slow),
        pytest.param("thrust/sort.h", "thrust::set_union_by_key(0)", 0, marks=pytest.mark.slow),
    ],
)
def test_a_misspelt_library_call_is_refused_and_a_real_one_left_out(tmp_path, header, call, status):
    result = compile_text(tmp_path, f"#include <{header}>\nvoid f() {{ {call}; }}\n")
    assert result.returncode == status
    assert ("answer.cu:2:" in result.stderr) == bool(status)


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
@pytest.mark.parametrize(
    "text, status, words",
    [
        ("int n; __global__ void k(int *p) { *p = n; }", 1, "answer.cu:1: error: identifier"),
        ("__global__ void k(int *p) { *p = N; }", 0, ""),
        ("void f() { cudaThreadSynchronize(); }", 0, ""),
        ("#include <nccl_device.h>\n#include <nvshmem.h>", 77, "NVSHMEM"),
        ("#ifdef __CUDACC_VER_BUILD__\nint n;\n#endif\nint *p = &n;", 77, "which nvcc accepts"),
    ],
)
def test_nvcc_decides_what_is_a_compile_error(tmp_path, text, status, words):
    (tmp_path / "answer.cu").write_text(text + "\n")
    real = f"/absent:{shutil.which('nvcc')}"
    result = nvcc("-c", "answer.cu", "-D", "N=(1 + 2)", cwd=tmp_path, PARGRADE_CUDA_CPU_NVCC=real)
    assert result.returncode == status and words in result.stderr


def test_every_listed_name_is_really_lacking():
    names = set((SOURCES / "unsupported-names.txt").read_text().split())
    text = nvcc("-E", "-Xcompiler", "-dD", "-x", "cu", SOURCES / "include/nccl.h").stdout
    code = "\n".join(line for line in text.splitlines() if not line.startswith("# "))
    words = set("".join(c if c.isalnum() or c == "_" else " " for c in code).split())
    assert "cudaMalloc" in words and "cudaGraphUpload" in names
    assert not names & words


def test_preprocessing_keeps_launches_and_line_markers(tmp_path):
    text = '#line 7 "mine.cu"\nvoid f() { k<<<N, 1>>>(); }\n'
    result = compile_text(tmp_path, text, "-E", "-DN=3")
    assert '# 7 "mine.cu"\nvoid f() { k<<<3, 1>>>(); }' in result.stdout


def test_a_makefile_builds_several_units_with_moved_folders(tmp_path):
    if not shutil.which("make"):
        pytest.skip("needs make")
    project = shutil.copytree(DATA / "project", tmp_path / "project")
    (tmp_path / "bin").mkdir()
    shutil.copy(DRIVER, tmp_path / "bin/nvcc")
    made = run(
        ["make", f"NVCC={tmp_path}/bin/nvcc"],
        project,
        PARGRADE_CUDA_CPU_SOURCES=shutil.copytree(SOURCES, tmp_path / "moved sources"),
        PARGRADE_CUDA_CPU_RUNTIME=shutil.copytree(runtime(), tmp_path / "moved runtime"),
    )
    assert (made.returncode, made.stderr) == (0, "")
    assert "kernels.o: kernels.cu" in (project / "kernels.d").read_text()
    result = execute(project / "program", tmp_path)
    assert (result.status, result.stdout) == (0, "3 6 9 12\n")


def test_fresh_memory_does_not_read_as_zeros(tmp_path):
    (tmp_path / "fresh.cu").write_text(
        """
        __global__ void peek(const int *fresh) {
            __shared__ int tile;
            printf("%d %d ", *fresh, tile);
            tile = 0;
        }
        int main() {
            int *fresh;
            cudaMalloc(&fresh, 4);
            peek<<<2, 1>>>(fresh);
            cudaDeviceSynchronize();
        }
        """
    )
    assert nvcc("fresh.cu", "-std=c++11", cwd=tmp_path).returncode == 0
    assert execute(tmp_path / "a.out", tmp_path).stdout == "-842150451 " * 4


@pytest.mark.parametrize(
    "arguments, setting, status, words",
    [
        ([], {}, 1, "no input files"),
        (["a.cu", "-o"], {}, 1, "-o needs a value"),
        (["absent.cu"], {}, 1, "absent.cu: No such file"),
        (["-ptx", "a.cu"], {}, 77, "pargrade-unsupported: the option -ptx"),
        (["a.o"], {"PARGRADE_CUDA_CPU_RUNTIME": "absent"}, 70, "--build-runtime"),
        (["a.cu"], {"PARGRADE_CUDA_CPU_SOURCES": "absent"}, 70, "no headers under absent"),
        (["a.cu"], {"PATH": "absent"}, 70, "cannot run g++"),
    ],
)
def test_a_bad_call_and_a_broken_installation_differ(tmp_path, arguments, setting, status, words):
    result = run([DRIVER, *arguments], tmp_path, **setting)
    assert result.returncode == status
    assert words in result.stderr


def test_the_headers_share_no_macro_with_those_of_the_mpi_checks():
    def macros(folder):
        texts = (path.read_text() for path in folder.rglob("*.h*"))
        return {name for text in texts for name in re.findall(r"#define (\w+)", text)}

    ours, theirs = macros(SOURCES / "include"), macros(SOURCES.parent / "mpi-buffers")
    assert ours and theirs and not ours & theirs
