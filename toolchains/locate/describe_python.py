"""Usage: describe_python.py [MODULE [--gpu]]

Prints what a sandbox needs to run this Python. Fails if it lacks MODULE, or MODULE's CUDA.
"""

import importlib
import importlib.util
import os
import site
import sys
from typing import List, Set

OLDEST = (3, 8)


def has_cuda(name: str) -> bool:
    module = importlib.import_module(name)
    if name == "torch":
        return bool(module.cuda.is_available() and module.distributed.is_nccl_available())
    return name != "tensorflow" or bool(module.config.list_physical_devices("GPU"))


def is_under(path: str, folders: List[str]) -> bool:
    return any(os.path.commonpath([path, folder]) == folder for folder in folders)


def library_folders() -> Set[str]:
    """A build for GPUs may load libraries from anywhere, such as /opt/hpcx."""
    with open("/proc/self/maps") as maps:
        paths = {line[line.index("/") :].strip() for line in maps if ".so" in line and "/" in line}
    own = ["/usr", "/lib", "/lib64", os.path.realpath(sys.prefix)]
    return {os.path.dirname(path) for path in paths if not is_under(path, own)}


def describe_libraries() -> None:
    for folder in sorted(library_folders()):
        print("mount", folder)
    # The module has just found the driver and its own libraries with this.
    if os.environ.get("LD_LIBRARY_PATH"):
        print(f"variable LD_LIBRARY_PATH={os.environ['LD_LIBRARY_PATH']}")


def describe_packages(folder: str) -> None:
    """Installing or removing a package renames its record, so a change shows in the keys."""
    records = [name for name in os.listdir(folder) if name.endswith("-info")]
    print("version", folder, *sorted(records))


def describe_module(name: str, on_gpu: bool) -> None:
    spec = importlib.util.find_spec(name)
    if not spec or not spec.origin or (on_gpu and not has_cuda(name)):
        sys.exit(1)
    folder = os.path.dirname(os.path.dirname(spec.origin))
    describe_packages(folder)
    # After pip install --user, or with PYTHONPATH.
    if folder not in site.getsitepackages():
        print(f"mount {folder}\nvariable PYTHONPATH={folder}")
    if on_gpu:
        describe_libraries()


if __name__ == "__main__":
    if sys.version_info < OLDEST:
        sys.exit(1)
    folder = os.path.dirname(sys.executable)
    print("program", os.path.join(folder, "python3"))
    print("program", os.path.join(sys.base_prefix, "bin", "python3"))
    print("version", sys.version.replace("\n", " "))
    if len(sys.argv) > 1:
        describe_module(sys.argv[1], "--gpu" in sys.argv)
