"""What the emulator lacks, or does slowly, is never held against a program."""

import re

import pytest
from cuda_emulator import SOURCES, execute, nvcc
from cuda_samples import run

# Each argument enters a block that needs a feature which is not emulated.
LACKING = """
#include <cufft.h>
#include <driver_functions.h>
#include <mma.h>
#include <nvtx3/nvToolsExt.h>
using namespace nvcuda;
__global__ void tensors() { wmma::fragment<wmma::accumulator, 16, 16, 16, float> c; }
__global__ void assembly(bool wanted) { if (wanted) asm volatile("exit;"); }
int main(int, char **arguments) {
    char choice = arguments[1][0];
    if (choice == 'f') { cufftHandle plan; cufftPlan1d(&plan, 8, CUFFT_C2C, 1); }
    if (choice == 's') { switch (choice) { case CUDA_SUCCESS: break; } }
    if (choice == 't') tensors<<<1, 32>>>();
    nvtxRangePushA("all");
    assembly<<<1, 1>>>(choice == 'a');
    printf("%d\\n", cudaDeviceSynchronize());
}
"""


def build_text(folder, text, *flags):
    (folder / "answer.cu").write_text(text)
    result = nvcc("answer.cu", *flags, cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return folder / "a.out"


def test_a_lacking_feature_stops_only_the_run_that_needs_it(tmp_path):
    program = build_text(tmp_path, LACKING)
    assert execute(program, tmp_path, "none").stdout == "0\n"
    for choice, feature in {
        "f": "cuFFT (cufftHandle)",
        "s": "the driver API (CUDA_SUCCESS)",
        "t": "tensor cores (fragment)",
        "a": "inline PTX",
    }.items():
        result = execute(program, tmp_path, choice)
        assert [event["feature"] for event in result.of_kind("unsupported")] == [feature]
        assert (result.status, result.stdout) == (77, "")


def test_every_header_of_the_toolkit_can_be_included(tmp_path):
    names = (SOURCES / "other-headers.txt").read_text().split()
    text = "".join(f"#include <{name}>\n" for name in names)
    build_text(tmp_path, text + "int main() {}\n")


def test_a_division_by_zero_in_a_kernel_warns_and_goes_on(tmp_path):
    program = build_text(
        tmp_path,
        """template <class T> __global__ void divide(T *v, T by) { v[1] = v[0] / by; v[2] = 5; }
        __global__ void modulo(int *v) { v[1] = v[0] % v[threadIdx.x + 3]; v[2] = 6; }
        int main(int count, char **) {
            long *v;
            cudaMallocManaged(&v, 32);
            memset(v, 0, 32);
            divide<<<1, 1>>>(v, 0L);
            divide<<<1, 1>>>((unsigned char *)v, (unsigned char)0);
            modulo<<<1, 1>>>((int *)v);
            cudaDeviceSynchronize();
            printf("%ld %d %d\\n", v[2], ((char *)v)[2], ((int *)v)[2]);
            fflush(stdout);
            return 7 / (count - 1);
        }""",
    )
    result = execute(program, tmp_path)
    assert result.stdout == "5 5 6\n"
    if run(["uname", "-m"]).stdout == "x86_64\n":
        lines = [
            result.line_of(event, tmp_path / "answer.cu") for event in result.of_kind("warning")
        ]
        assert (lines, result.status) == ([1, 1, 2], -8)


def test_both_clocks_of_a_kernel_count_the_same_cycles(tmp_path):
    program = build_text(
        tmp_path,
        """__global__ void read_clocks(long long *out) {
            out[0] = clock64(), out[1] = clock(), out[2] = clock64();
        }
        int main() {
            long long *seen;
            cudaMallocManaged(&seen, 24);
            read_clocks<<<1, 1>>>(seen);
            cudaDeviceSynchronize();
            return !(seen[0] <= seen[1] && seen[1] <= seen[2]);
        }""",
    )
    assert execute(program, tmp_path).status == 0


def test_names_that_cuda_13_removed_work_with_a_warning(tmp_path):
    program = build_text(
        tmp_path,
        """struct Own { int computeMode; } own;
        int main() {
            cudaDeviceProp p;
            cudaGetDeviceProperties(&p, 0);
            cudaThreadSynchronize();
            return own.computeMode + !p.clockRate;
        }""",
    )
    result = execute(program, tmp_path)
    source = tmp_path / "answer.cu"
    found = [(e["text"].split()[0], result.line_of(e, source)) for e in result.of_kind("warning")]
    assert (result.status, found) == (0, [("cudaThreadSynchronize", 5), ("clockRate", 6)])


@pytest.mark.parametrize("flags", [[], ["-Xcompiler", "-Wall,-Werror"]])
def test_what_nvcc_accepts_around_host_methods_and_arrays_builds(tmp_path, flags):
    text = """
        struct Buffer {
            int *data;
            Buffer() { cudaMalloc(&data, 4); }
            Buffer(const Buffer &other) : data(other.data) {}
            Buffer &operator=(const Buffer &) = default;
            int get() { return 0; }
            __device__ int get(int i) const { return data[i]; }
            __device__ int unused() { return get(); }
            int (*callback)(int);
            constexpr static int count() { return 2; }
        };
        int on_host() { return 1; }
        inline __device__ int also_unused() { return on_host(); }
        __global__ void k(Buffer b) {
            struct Local { int twice(int x) { return 2 * x; } } local;
            constexpr int n = 2;
            int a[n] = {};
            *b.data = local.twice(a[1]) + b.get(0);
        }
        __global__ void named(Buffer b) { decltype(b.get()) x = 0; *b.data = x; }
        int main(int count, char **) { int a[count]; Buffer b; return a[0] = b.get(); }
    """
    build_text(tmp_path, text, *flags)


LOOP = """
__global__ void mark(int *changed, int *data) {
    data[threadIdx.x] = 1;
    if (threadIdx.x == 0) *changed = clock64() != 0; // so that no launch is spared
}
int main(int count, char **) {
    int *changed, *data, again = 1;
    cudaMalloc(&changed, 4), cudaMalloc(&data, 4096);
    for (long left = 1L << 40; again && left; left -= count - 1) {
        cudaMemset(changed, 0, 4);
        mark<<<20, 1024>>>(changed, data);
        cudaMemcpy(&again, changed, 4, cudaMemcpyDeviceToHost);
        if (static int launches; ++launches == 3000) return 0;
    }
}
"""


@pytest.mark.parametrize("counts", [False, True])
def test_a_host_loop_that_comes_back_to_where_it_was_makes_no_progress(tmp_path, counts):
    (tmp_path / "answer.cu").write_text(LOOP)
    built = nvcc("answer.cu", cwd=tmp_path, PARGRADE_CUDA_CPU_CHECKS=0)
    assert built.returncode == 0, built.stderr
    events = tmp_path / "events"
    command = [tmp_path / "a.out", *["counts"] * counts]
    run(command, PARGRADE_EVENTS=events, PARGRADE_CUDA_TIME_LIMIT_MS=500)
    amounts = re.findall(r'"progress","amount":(.)', events.read_text())
    assert amounts[-1:] == ["1"] if counts else amounts[-1:] != ["1"]


def test_device_memory_that_only_this_machine_lacks_skips_the_run(tmp_path):
    text = "int main() { void *p; return cudaMalloc(&p, 8L << 30); }"
    result = run(["prlimit", f"--data={1 << 30}", build_text(tmp_path, text)])
    assert result.returncode == 77 and "more device memory" in result.stderr
