"""The `jurybox` command of a page's shell. It hands its arguments and open files to `commands.py`, and waits."""

import json
import os
import socket
import sys

if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as runner:
        runner.connect(sys.argv[1])
        socket.send_fds(runner, [b"."], [0, 1, 2])
        runner.sendall(json.dumps([sys.argv[2:], dict(os.environ), os.getcwd()]).encode() + b"\n")  # noqa: PTH109
        sys.exit(int(runner.recv(16)))
