"""Real PostgreSQL, Redis and jurybox processes, each on loopback and thrown away afterwards."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx
import psycopg
import redis
from sqlalchemy import make_url

from bench.harness import processes

# PostgreSQL and PgBouncer refuse to run as root.
_SERVER_USER = "nobody" if os.name == "posix" and os.geteuid() == 0 else None


def free_port():
    """Return a TCP port on loopback that nothing is listening on."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60, ignoring=()):
    """Call the condition until it gives something true, and return that. Exceptions in `ignoring` count as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := condition():
                return result
        except ignoring:
            pass
        time.sleep(0.05)
    raise TimeoutError(f"Gave up after {seconds} s of waiting for {what}.")


def environment(**settings):
    """Return this process's environment, with no jurybox settings but the given ones."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("JURYBOX_")}
    return inherited | {f"JURYBOX_{name.upper()}": str(value) for name, value in settings.items() if value is not None}


def run_jurybox(*arguments, **settings):
    """Run a `jurybox` command to its end with these settings, and return its status and output."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = processes.start(list(map(str, arguments)), environment(**settings), *outputs)
        try:
            status = process.wait(300)
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, status, *(output.read_text("utf-8") for output in outputs))


def children_of(pid):
    """Return the ids of a process's children."""
    return [int(child) for child in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()]


def postgres_programs():
    """Return the folder of PostgreSQL's server programs, which Debian keeps off the PATH, or None if there is none."""
    on_path = shutil.which("pg_ctl")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    return found[-1].parent if found else None


class Postgres:
    """A throw-away PostgreSQL cluster. `durable=False` skips fsync, which only a crash of the machine would notice.

    With `tls` it offers a self-signed `certificate` for the name localhost.
    """

    def __init__(self, durable=False, tls=False):
        self.port = free_port()
        self.url = f"postgresql://jurybox@127.0.0.1:{self.port}/postgres"
        self._folder = Path(tempfile.mkdtemp(prefix="jurybox-postgres-"))
        self._options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -c fsync={'on' if durable else 'off'}"
        if _SERVER_USER:
            shutil.chown(self._folder, _SERVER_USER)
        if tls:
            self.certificate, key = self._folder / "server.crt", self._folder / "server.key"
            request = "openssl req -x509 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
            command = [*request.split(), "-out", self.certificate, "-keyout", key]
            subprocess.run(command, user=_SERVER_USER, cwd=self._folder, check=True, capture_output=True)
            self._options += f" -c ssl=on -c ssl_cert_file={self.certificate} -c ssl_key_file={key}"

    def __enter__(self):
        self._run("initdb", "--username=jurybox", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", self._options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def frozen(self):
        """Pause the cluster's processes, so that connections stay open and nothing answers, as on a hung machine."""
        postmaster = int((self._folder / "data/postmaster.pid").read_text().split()[0])
        os.kill(postmaster, signal.SIGSTOP)
        family = [postmaster, *children_of(postmaster)]
        try:
            for pid in family:
                os.kill(pid, signal.SIGSTOP)
            yield
        finally:
            for pid in family:
                os.kill(pid, signal.SIGCONT)

    def _run(self, program, *arguments):
        """Run one of PostgreSQL's programs on this cluster's data."""
        command = [postgres_programs() / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=_SERVER_USER, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


def pgbouncer_program():
    """Return the path of `pgbouncer`, or None if it is not installed."""
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


class PgBouncer:
    """A PgBouncer in transaction mode. It lends a few sessions in turn, so that no client keeps one by luck."""

    def __init__(self, postgres_url):
        behind, port = make_url(postgres_url), free_port()
        self.url = f"postgresql://{behind.username}@127.0.0.1:{port}/{behind.database}"
        self._port = port
        password = f"password={behind.password}" if behind.password else ""
        self._configuration = f"""
[databases]
* = host={behind.host} port={behind.port or 5432} user={behind.username} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
server_round_robin = 1
server_login_retry = 1
query_wait_timeout = 5
"""

    def __enter__(self):
        self._file = tempfile.NamedTemporaryFile("w", suffix=".ini")
        self._file.write(self._configuration)
        self._file.flush()
        Path(self._file.name).chmod(0o644)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._file.close()

    def start(self):
        self._process = subprocess.Popen([pgbouncer_program(), "--quiet", self._file.name], user=_SERVER_USER)
        wait_until(
            lambda: not socket.create_connection(("127.0.0.1", self._port)).close(), "PgBouncer", ignoring=OSError
        )

    def stop(self):
        self._process.kill()
        self._process.wait()


def execute_sql(postgres_url, statement):
    """Run one statement on PostgreSQL, outside any transaction."""
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(statement)


@contextmanager
def empty_database(server_url):
    """Create a database on that PostgreSQL server, yield its URL, and drop it afterwards."""
    name = f"jurybox_test_{uuid.uuid4().hex}"
    execute_sql(server_url, f"CREATE DATABASE {name}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        execute_sql(server_url, f"DROP DATABASE {name} WITH (FORCE)")


class Redis:
    """A Redis server that saves nothing to disk, so stopping it also flushes it."""

    def __init__(self, *options):
        self._options = options
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *self._options]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        with redis.Redis.from_url(self.url) as client:
            wait_until(client.ping, "Redis", ignoring=redis.RedisError)

    def stop(self):
        self._process.kill()
        self._process.wait()


class Server:
    """A `jurybox serve` process with the given flags and settings. A `with` block starts it and stops it."""

    arguments = ("serve", "--port")

    def __init__(self, *flags, command=None, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command, self._arguments = command, [*self.arguments, str(self.port), *flags]
        self._environment = environment(**settings)
        self._log = tempfile.NamedTemporaryFile("a+")  # noqa: SIM115 - it lives as long as this object
        self.process = None

    def __enter__(self):
        return self.launch().wait()

    def __exit__(self, *_):
        self.stop()
        self._log.close()

    def launch(self):
        """Start the process, without waiting for it to be ready."""
        log = self._log.name
        self.process = processes.start(self._arguments, self._environment, log, log, self._command)
        return self

    def wait(self):
        """Wait until the server is ready. Raise with its log if it exits first."""

        def is_ready():
            if self.process.poll() is not None:
                raise RuntimeError(f"jurybox serve exited:\n{self.log()}")
            return client.get("/readyz").is_success

        with self.client() as client:
            wait_until(is_ready, "jurybox serve", ignoring=httpx.TransportError)
        return self

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def client(self, **options):
        """Return an httpx client for this server. The server speaks plain HTTP, so no certificates are loaded."""
        return httpx.Client(base_url=self.url, timeout=120, trust_env=False, verify=False, **options)

    def log(self):
        """Return everything that the process has printed so far."""
        self._log.seek(0)
        return self._log.read()


class Worker(Server):
    """A `jurybox worker` process, with its metrics port as `url`."""

    arguments = ("worker", "--metrics-port")
