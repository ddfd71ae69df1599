"""Follows one page of the manual as a reader would, with stand-ins for the models and no way to any other host."""

import io
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections import defaultdict
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from bench.harness.model_server import ModelServer
from bench.harness.services import environment, free_port
from tests.support.manual import forward, stand_in
from tests.support.manual.commands import Commands
from tests.support.manual.examples import is_as_promised, is_run, promised_output
from tests.support.needs import ROOT

_LONGEST_EXAMPLE_SECONDS = 120
_STARTS_A_SERVER = re.compile(r"^([^#\n]*\b(?:jurybox serve|make run)\b.*?)&?( +#.*)?$", re.MULTILINE)
_NEEDS_A_SERVER = re.compile(r":8000\b|Client\(|--panel\b|JURYBOX_URL|jurybox mcp")
_LEAVES_THE_FOLDER = re.compile(
    r"\b(postgres(ql)?|rediss?)(\+\w+)?://|^[^#\n]*\b((pipx?|npm) install|docker (compose|run|build)|pg_dump|psql)\b",
    re.MULTILINE,
)

# CI runs make's other targets itself, so here they only have to exist.
_SHELL_SETUP = r"""
set -o pipefail
trap 'echo "$? $LINENO" >> "$scratch_/failed"' ERR
curl() { command curl --silent $([[ " $* " =~ \ (-[a-zA-Z]*f|--fail) ]] || echo --fail-with-body) "$@"; }
make() {
  if [[ $1 == run ]]; then jurybox serve ${2#ARGS=}; else command make -n -C "$checkout_" "$@" > /dev/null; fi
}
"""


class Reader:
    """A reader's shell, Python session and server, in an empty `folder` that gets the files of `examples`.

    While the `with` block lasts, this process has the shell's exported variables and its working directory.
    """

    def __init__(self, folder, examples=ROOT / "docs/examples"):
        self.names = {"__name__": "__main__"}
        self.models = ModelServer()
        self._folder, self._examples, self._says = folder, examples, None
        self._ports = defaultdict(free_port)
        self._has_started_the_server = False

    def __enter__(self):
        with ExitStack() as stack:
            self._scratch = scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(self.models).script("*", lambda request: stand_in.reply_to(request, self._says))
            stack.enter_context(patch.dict(os.environ, self._environment(), clear=True))
            stack.enter_context(patch.object(sys, "path", [*sys.path, str(self._folder)]))
            stack.enter_context(chdir(self._folder))
            self._commands = stack.enter_context(Commands(scratch, self._ports))
            command = shlex.join([sys.executable, "-IS", forward.__file__, self._commands.server_address])
            (scratch / "jurybox").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (scratch / "jurybox").chmod(0o755)
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
            self._shell = stack.enter_context(subprocess.Popen(["bash"], process_group=0, **pipes))
            stack.callback(os.killpg, self._shell.pid, signal.SIGKILL)
            self._shell.stdin.write(f"scratch_={shlex.quote(str(scratch))} checkout_={shlex.quote(str(ROOT))}")
            self._shell.stdin.write(_SHELL_SETUP)
            shutil.copytree(self._examples, "docs/examples")
            for file in Path("docs/examples").rglob("*.yaml"):
                self.save(file, file.read_text("utf-8"))
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def follow(self, examples):
        """Save or run each of a page's examples in turn. Return a line for each way in which one went wrong."""
        failures, printed = [], None
        for number, example in enumerate(examples, start=1):
            code, options, faults = example["code"], example["options"], []
            if "file" in options:
                self.save(options["file"], code)
            elif "not-run" in options:
                printed = None
            elif "output" in options:
                if printed is None:
                    faults = ["is the output of no example that runs"]
                elif not is_as_promised(printed, code):
                    faults = [f"is not what was printed, which is:\n{printed[:6000]}"]
            elif is_run(example):
                printed, faults = self.run(example)
            failures += (f"example {number} {fault}" for fault in faults)
        return failures

    def save(self, name, text):
        """Save a file, and give a value to each variable that it names for a model's key."""
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(self._redirected(text), encoding="utf-8")
        for variable in re.findall(r"api_key_env: *[\"']?([A-Z_0-9]+)", text):
            self._run_shell(f"export {variable}=${{{variable}:-stand-in}}", {})
        if name == "ensembles.yaml" and self._has_started_the_server:
            self._start_server()

    def run(self, example):
        """Run a shell or Python example. Return what it printed, and a list of what went wrong."""
        code, self._says = example["code"], example["options"].get("says")
        if found := _LEAVES_THE_FOLDER.search(code):
            return "", [f"must be marked not-run, since it has {found[0]!r}"]
        if example["language"] == "sh" and _STARTS_A_SERVER.search(code):
            # Starting a server returns once the server is ready, so it needs no `&`.
            code, self._has_started_the_server = _STARTS_A_SERVER.sub(r"\1", code), False
        elif _NEEDS_A_SERVER.search(code) and "8000" not in self._commands.services:
            self._start_server()
        with _time_limit(code):
            if example["language"] == "sh":
                return self._run_shell(self._redirected(code), example["options"])
            return self._run_python(self._redirected(code))

    def _environment(self):
        """Return the shell's first variables. The proxy is the stand-in, which refuses to reach any other host."""
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), self.models.base_url.removesuffix("/v1"))
        proxies["no_proxy"] = "127.0.0.1,localhost"
        path = os.pathsep.join([str(self._scratch), str(Path(sys.executable).parent), os.environ["PATH"]])
        settings = environment(url=f"http://127.0.0.1:{self._ports['8000']}", data_dir=self._scratch / "data")
        return settings | proxies | {name.upper(): value for name, value in proxies.items()} | {"PATH": path}

    def _start_server(self):
        """Start the server of a page that starts none itself, with any `ensembles.yaml` that the page has saved."""
        ensembles = {"JURYBOX_ENSEMBLES": "ensembles.yaml"} if Path("ensembles.yaml").exists() else {}
        status, printed = self._commands.start_service(["serve"], ensembles | dict(os.environ), Path.cwd())
        assert status == 0, printed
        self._has_started_the_server = True

    def _redirected(self, text):
        """Return the text with the stand-in for each model's address, and a free port for each port on loopback."""
        text = re.sub(r"\b(localhost|127\.0\.0\.1):(\d+)", lambda found: f"{found[1]}:{self._ports[found[2]]}", text)
        return re.sub(r"(base_url[\"']?: *[\"']?)https?://[^\s\"',}]+", rf"\g<1>{self.models.base_url}", text)

    def _as_written(self, printed):
        """Return printed text with the page's own ports in place of the free ones."""
        for written, port in self._ports.items():
            printed = re.sub(rf"(localhost|127\.0\.0\.1):{port}\b", rf"\1:{written}", printed)
        return printed

    def _run_shell(self, code, options):
        """Run commands in the page's shell, and take on its variables and directory. Return the output and faults."""
        (self._scratch / "example").write_text(f"{code}\n:", encoding="utf-8")
        (self._scratch / "failed").write_text("")
        self._shell.stdin.write(
            'source "$scratch_/example" < /dev/null &> "$scratch_/printed"; env -0 > "$scratch_/variables"; echo\n'
        )
        is_alive = self._shell.stdout.readline()
        printed, failed, variables = (
            (self._scratch / name).read_text("utf-8", "replace") for name in ("printed", "failed", "variables")
        )
        assert is_alive, f"This example ended the reader's shell:\n{code}\n{printed}"
        os.environ.clear()
        os.environ.update(variable.split("=", 1) for variable in variables.split("\0") if variable)
        os.chdir(os.environ["PWD"])
        printed, meant = self._as_written(printed), options.get("exit")
        failures = [line.split() for line in failed.splitlines()]
        faults = [f"exited with {status} at line {at}: {printed[-2000:]}" for status, at in failures if status != meant]
        return printed, [f"did not exit with {meant}: {printed[-2000:]}"] if meant and not failures else faults

    def _run_python(self, code):
        """Run Python in the page's session. Return the output, and any exception or promised line that is missing."""
        with redirect_stdout(io.StringIO()) as output:
            try:
                exec(code, self.names)
            except (Exception, SystemExit) as error:
                traceback.print_exc(limit=2, chain=False)
                return output.getvalue(), [f"raised {error!r}"]
        printed = self._as_written(output.getvalue())
        lines = printed.splitlines()
        missing = [value for value in promised_output(code) if not any(is_as_promised(line, value) for line in lines)]
        return printed, [f"printed {lines}, not {value!r}" for value in missing]


@contextmanager
def _time_limit(code):
    """Raise TimeoutError in an example that never ends, such as one that waits for a person."""

    def give_up(*_):
        raise TimeoutError(f"This example was still running after {_LONGEST_EXAMPLE_SECONDS} s:\n{code}")

    previous = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(_LONGEST_EXAMPLE_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)
