"""Names the person who ran a command, for the audit log."""

import getpass


def command_actor() -> str:
    """Return the name under which the audit log records this command's writes: `cli:` and the user's login."""
    try:
        return f"cli:{getpass.getuser()}"
    except (KeyError, OSError):  # A container may run as a user that has no name.
        return "cli:unknown"
