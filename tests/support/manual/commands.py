"""Runs a page's `jurybox` commands in forked processes, which saves a second or two of imports for each."""

import argparse
import json
import multiprocessing
import os
import socket
import sys
import threading
from multiprocessing.connection import Connection
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer

import httpx

from bench.harness.processes import run_command_line
from bench.harness.services import wait_until

_PORT_FLAGS = {"serve": ("--port", "8000"), "worker": ("--metrics-port", "9100")}


class Commands(ThreadingUnixStreamServer):
    """The listener that `forward.py` calls. `serve` and `worker` stay in the background, in `services` by their port.

    `ports` maps each port that the page writes to the free port that stands for it.
    """

    daemon_threads = True

    def __init__(self, folder, ports):
        super().__init__(str(folder / "socket"), _Handler)
        self.services, self._processes, self._folder, self._ports = {}, [], folder, ports
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        for process in self._processes:
            _stop(process)

    def run(self, arguments, environment, folder, files):
        """Run a command on the descriptors of its standard input, output and error, and return its exit status."""
        if arguments and arguments[0] in _PORT_FLAGS and "--help" not in arguments:
            status, printed = self.start_service(arguments, environment, folder)
            os.write(files[1], printed.encode())
            return status
        process = self._fork(arguments, environment, folder, files)
        process.join()
        return process.exitcode

    def start_service(self, arguments, environment, folder):
        """Start `serve` or `worker` on loopback, in place of any on its port, and wait until it is ready or exits.

        Return 0 or its exit status, and what it has printed other than its log.
        """
        flag, default = _PORT_FLAGS[arguments[0]]
        parser = argparse.ArgumentParser(allow_abbrev=False)
        parser.add_argument(flag, dest="port", default=default)
        parser.add_argument("--host")
        address, arguments = parser.parse_known_args(arguments)
        port = address.port
        if port in self.services:
            _stop(self.services[port])
        arguments += [flag, str(self._ports[port])]
        with (self._folder / f"{port}.log").open("w") as log, httpx.Client(trust_env=False, verify=False) as http:
            process = self.services[port] = self._fork(arguments, environment, folder, [log.fileno()] * 3)
            url = f"http://127.0.0.1:{self._ports[port]}/readyz"
            wait_until(lambda: not process.is_alive() or http.get(url), arguments[0], ignoring=httpx.TransportError)
        lines = (self._folder / f"{port}.log").read_text("utf-8").splitlines(keepends=True)
        return process.exitcode or 0, "".join(line for line in lines if not line.startswith("{"))

    def _fork(self, arguments, environment, folder, files):
        # A Connection is how multiprocessing passes a descriptor to its child.
        files = [Connection(os.dup(file)) for file in files]
        process = multiprocessing.get_context("forkserver").Process(
            target=_run_in_child, args=(arguments, environment, folder, files)
        )
        process.start()
        self._processes.append(process)
        return process


class _Handler(StreamRequestHandler):
    def handle(self):
        _, files, *_ = socket.recv_fds(self.request, 1, 3)
        try:
            self.wfile.write(b"%d" % self.server.run(*json.loads(self.rfile.readline()), files))
        finally:
            for file in files:
                os.close(file)


def _run_in_child(arguments, environment, folder, files):
    os.chdir(folder)
    for descriptor, file in enumerate(files):
        os.dup2(file.fileno(), descriptor)
    sys.stdin = os.fdopen(0, encoding="utf-8")  # multiprocessing gives its children /dev/null instead.
    run_command_line(arguments, environment)


def _stop(process):
    process.terminate()
    process.join(10)
    process.kill()
