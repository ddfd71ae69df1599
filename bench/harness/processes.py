"""Ways to start jurybox as a process: afresh, or forked from one that has already spent seconds on the imports."""

import multiprocessing
import os
import subprocess
import sys

JURYBOX = (sys.executable, "-m", "jurybox")
_forks = None


def start_by_forking():
    """Make `start` fork its processes from now on."""
    global _forks
    _forks = multiprocessing.get_context("forkserver")
    _forks.set_forkserver_preload([__name__, "jurybox.cli.main", "jurybox.server.app", "jurybox.core.jury.fitting.fit"])


def start(arguments, environment, stdout, stderr, command=None):
    """Start jurybox, appending its output to the files `stdout` and `stderr`, and return the process.

    With a `command`, such as `JURYBOX`, the process is never forked.
    """
    if _forks and not command:
        return _Forked(arguments, environment, stdout, stderr)
    with open(stdout, "a") as out, open(stderr, "a") as errors:  # noqa: PTH123
        return subprocess.Popen([*(command or JURYBOX), *arguments], env=environment, stdout=out, stderr=errors)


class _Forked:
    """A forked jurybox process, with as much of `Popen`'s interface as its callers use."""

    def __init__(self, *invocation):
        self._process = process = _forks.Process(target=run_command_line, args=invocation)
        process.start()
        self.pid, self.kill, self.terminate = process.pid, process.kill, process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("jurybox", timeout)
        return self.poll()


def run_command_line(arguments, environment, *outputs):
    """Run jurybox's command line in this forked process, with its own environment and output files."""
    from jurybox.cli.main import main

    for descriptor, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["jurybox", *arguments]
    main()
