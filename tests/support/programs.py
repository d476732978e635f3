"""Whole programs around a body, whose first line is the file's first line."""

HEADERS = "assert fcntl signal stdio stdlib string sys/mman sys/stat unistd".split()


def serial_task(**settings):
    """The headers come in by flags, which leaves the line numbers to the body."""
    flags = [word for header in HEADERS for word in ("-include", f"{header}.h")]
    return {"language": "c", "submit": "answer.c", "flags": flags, **settings}


def mpi_task(**settings):
    task = serial_task(**{"uses": ["mpi"], **settings})
    return {**task, "flags": task["flags"] + ["-include", "mpi.h"]}


def serial_program(body):
    return f"int main(int argc, char **argv) {{ {body}\nreturn 0; }}\n"


def mpi_program(body):
    return serial_program(
        "int rank, size; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank); "
        f"MPI_Comm_size(MPI_COMM_WORLD, &size); {body}\nMPI_Finalize();"
    )
