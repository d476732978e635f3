"""A class whose grading goes to a scratch cluster."""

import contextlib
import shutil
import signal

from classroom import Classroom, answer, processes, wait_until
from courses import Executable, environment, write_files
from serving import serving


# A right answer that waits until the test lets it go, and says so by its process's name.
PATIENT = {
    "answer.c": f"""
void (*signal(int, void (*)(int)))(int);
int prctl(int, ...);
static volatile int may_go;
static void let_go(int number) {{ may_go = number; }}
int twice(int n) {{
    signal({int(signal.SIGUSR1)}, let_go);
    prctl(15 /* PR_SET_NAME */, "patient");
    while (!may_go) usleep(10000);
    return 2 * n;
}}
"""
}


def patient_programs(room):
    named = {pid for pid, (_, _, name) in processes().items() if name == "patient"}
    return named and named & room.cluster.steps()


def let_go_until(room, condition):
    def holds():
        room.cluster.kill(patient_programs(room), signal.SIGUSR1)
        return condition()

    wait_until(holds)


def await_program(room):
    """Returns when a student's program runs in a job."""
    wait_until(lambda: patient_programs(room))
    return room.jobs(states="RUNNING")[0]


def sample(number):
    """A right answer that differs from all others."""
    return answer(f"return 2 * n + (n == {number + 100});")


def grades(results):
    """What must not depend on where a class was graded."""
    keys = ("verdict", "score", "max_score", "earned", "complete", "ran", "message")
    return {
        student: (
            [result[key] for key in keys],
            [
                (run["label"], run["verdict"], run["score"], run["message"])
                for run in result["runs"]
            ],
        )
        for student, result in results.items()
    }


class ClusterRoom(Classroom):
    def __init__(self, folder, cluster):
        super().__init__(folder)
        self.cluster = cluster
        self.variables = dict(cluster.settings)
        self.first_job = cluster.last_job()
        self.use_slurm()

    def use_slurm(self, **settings):
        self.configure(executor="slurm", slurm={"poll": "300ms", **settings})

    def run(self, *words, env=None, **options):
        return super().run(*words, env={**self.variables, **(env or {})}, **options)

    @contextlib.contextmanager
    def grading(self):
        words = ("grade", "task", "--roster", self.roster)
        with self.started(*words, env=environment(**self.variables), text=True) as process:
            yield process

    def serving(self, *flags):
        return serving(self, *flags, env=environment(**self.variables))

    def jobs(self, fields="%i", states="all"):
        return self.cluster.jobs(fields, states, self.first_job)

    def arrays(self):
        return sorted(set(self.jobs("%F")))

    def await_jobs(self, state):
        wait_until(lambda: self.jobs(states=state))
        return self.jobs(states=state)

    def await_an_empty_queue(self):
        wait_until(lambda: not self.jobs(states="PENDING,RUNNING,COMPLETING,SUSPENDED"))

    def wrap(self, command, script):
        """Puts a script before one of Slurm's commands, which it can call as $real."""
        text = f"#!/bin/bash\nreal={shutil.which(command)}\n{script}\n"
        write_files(self.folder / "bin", {command: Executable(text)})
        self.variables["PATH"] = f"{self.folder}/bin:{environment()['PATH']}"

    def unwrap(self):
        del self.variables["PATH"]

    def leftovers(self):
        return sorted(path.name for path in (self.state / "slurm" / "task").iterdir())

    def clear_the_queue(self):
        if left := self.jobs(states="PENDING,RUNNING,SUSPENDED"):
            self.cluster.ask("scancel", *left)
        self.cluster.set_partition("UP")
