"""Only a program whose work is all in one order gets a single queue to the card."""

import subprocess

import pytest
from courses import SOURCE
from gpu_tasks import CUDA, needs_gpu

INSIDE = SOURCE / "sandbox" / "inside"
SHOW = (
    'const char *n = getenv("CUDA_DEVICE_MAX_CONNECTIONS"); printf("queues %s\\n", n ? n : "all");'
)
RUNTIME = ["cudaMalloc", "cudaStreamCreate", "cudaGraphLaunch", "cudaMemcpy_ptds"]
ON = {"PARGRADE_SHORTCUTS": "1"}


def compile_c(text, output, *flags):
    command = ["gcc", "-w", "-fno-builtin", "-xc", "-", "-o", output, *flags]
    subprocess.run(command, input=text, text=True, check=True)


@pytest.fixture(scope="module")
def queues_of(tmp_path_factory):
    """Runs a program that refers to a function, beside a scratch runtime."""
    folder = tmp_path_factory.mktemp("queues")
    libraries = {"cudart": RUNTIME, "nccl": ["ncclAllReduce"]}
    for name, functions in libraries.items():
        text = "".join(f"void {function}(void) {{}}\n" for function in functions)
        compile_c(text, folder / f"lib{name}.so", "-shared", "-fPIC")
    start = "__attribute__((constructor)) static void start(void) { queues_limit(); }"
    flags = ["-shared", "-fPIC", "-D_GNU_SOURCE", f"-I{INSIDE}"]
    compile_c(f'#include "gpu/queues.c"\n{start}', folder / "observer.so", *flags)

    def run(functions, environment):
        uses = "".join(f"void {f}(); void *use_{f} = {f};\n" for f in functions)
        program = f"char *getenv();\n{uses}int main(void) {{ {SHOW} }}"
        links = [f"-L{folder}", "-Wl,--as-needed", "-lcudart", "-lnccl", "-ldl", "-lpthread"]
        compile_c("int printf(const char *, ...);" + program, folder / "program", *links)
        loading = {"LD_PRELOAD": str(folder / "observer.so"), "LD_LIBRARY_PATH": str(folder)}
        said = subprocess.check_output(folder / "program", env={**loading, **environment})
        return said.split()[1].decode()

    return run


def test_a_plain_program_gets_one_queue(queues_of):
    assert queues_of(["cudaMalloc"], ON) == "1"


@pytest.mark.parametrize("other", [*RUNTIME[1:], "ncclAllReduce", "pthread_create", "dlopen"])
def test_a_program_that_may_have_two_streams_keeps_all(queues_of, other):
    assert queues_of(["cudaMalloc", other], ON) == "all"


def test_a_program_with_a_runtime_of_its_own_keeps_all(queues_of):
    assert queues_of([], ON) == "all"


@pytest.mark.parametrize("environment", [{}, {**ON, "PARGRADE_GPU_TIME": "1"}])
def test_timed_runs_and_those_without_short_cuts_keep_all(queues_of, environment):
    assert queues_of(["cudaMalloc"], environment) == "all"


@needs_gpu
@pytest.mark.parametrize(
    "work, flags, queues",
    [
        ("cudaFree(0);", [], "1"),
        ("cudaFree(0);", ["--no-shortcuts"], "all"),
        ("cudaStream_t stream; cudaStreamCreate(&stream);", [], "all"),
    ],
)
def test_on_a_card(course, work, flags, queues):
    course.add_task(CUDA, [{"name": "shown", "expect": [{"regex": f"^queues {queues}$"}]}])
    text = f"#include <cstdio>\n#include <cstdlib>\nint main() {{ {work} {SHOW} }}\n"
    result = course.test({"answer.cu": text}, *flags)
    assert result["verdict"] == "passed", result
