"""The two ways in which users install jurybox: from a built wheel, and from a git URL."""

import subprocess
import sys

PIP = (sys.executable, "-m", "pip", "--quiet")


def run(*command, **options):
    """Run a command that must succeed, and return what it prints."""
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def as_wheel(source, subdirectory=""):
    """Build a wheel of the project in that folder of the source, and return its path."""
    run(*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", source / "dist", source / subdirectory)
    (wheel,) = (source / "dist").iterdir()
    return wheel


def as_git_url(source, subdirectory=""):
    """Commit the source to a new repository, and return pip's URL for the project in that folder of it."""
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in ["init", "--quiet"], ["add", "."], [*author, "commit", "--quiet", "--message", "The source"]:
        run("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}" + (f"#subdirectory={subdirectory}" if subdirectory else "")
