"""The reach of an API key: the panels that it may read and write, and the ensembles that it may call."""

from dataclasses import dataclass
from fnmatch import fnmatchcase


@dataclass(frozen=True, slots=True)
class Reach:
    """The panels and ensembles that one API key reaches."""

    patterns: tuple[str, ...] | None
    """The names at the end of the key, in which `*` stands for any text. None means that the key is not limited."""
    key_name: str = ""
    ensembles: frozenset[str] = frozenset()
    """The names of all the server's ensembles, in or out of reach. Admission fills them in."""

    @property
    def is_limited(self) -> bool:
        """Return whether the key is limited to some names."""
        return self.patterns is not None

    def matches(self, name: str) -> bool:
        """Return whether a name fits one of the key's patterns. The key may call each ensemble whose name does."""
        return self.patterns is None or any(fnmatchcase(name, pattern) for pattern in self.patterns)

    def has_panel(self, panel: str | None) -> bool:
        """Return whether the key may read and write a panel. None stands for what was stored with no panel.

        A limited key has the panels that its patterns match, and its default panel for each ensemble that it may call.
        It never has the panel that is named after an ensemble, since that holds other keys' calls.
        """
        if self.patterns is None:
            return True
        if panel is None or panel in self.ensembles:
            return False
        ensemble = panel.removeprefix(f"{self.key_name}.")
        return self.matches(panel) or (ensemble in self.ensembles and self.matches(ensemble))

    def default_panel(self, ensemble: str) -> str:
        """Return the panel that stores the key's calls to an ensemble where the request names none."""
        return f"{self.key_name}.{ensemble}" if self.is_limited else ensemble

    def describe(self) -> str:
        """Return a sentence that says which names the key reaches."""
        if self.patterns is None:
            return "It reaches everything."
        return f"It reaches the panels and ensembles named {' or '.join(self.patterns)}."


UNLIMITED = Reach(None)
