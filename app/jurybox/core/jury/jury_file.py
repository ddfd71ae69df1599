"""`jury.json`: a calibration as a file. It has no version number, so the same rows give the same file anywhere."""

import json
from dataclasses import replace

from pydantic import ValidationError

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.calibration import Calibration


def write_jury_file(calibration: Calibration) -> bytes:
    """The file's contents."""
    return json.dumps(replace(calibration, version=None).to_data(), allow_nan=False).encode() + b"\n"


def read_jury_file(data: bytes) -> Calibration:
    """The calibration in a file, or InvalidInput."""
    try:
        return replace(Calibration.from_data(json.loads(data, parse_constant=_refuse)), version=None)
    except ValidationError as error:
        faults = error.errors()
        if any(fault["loc"] == ("format",) for fault in faults):
            raise InvalidInput.at(["format"], "This jury was saved by a later release. Upgrade jurybox.") from None
        message = f"This is not a file that Jury.save or a server's jury.json gave. {faults[0]['msg']}."
        raise InvalidInput.at(faults[0]["loc"], message) from None
    except (ValueError, RecursionError) as error:
        raise InvalidInput.at((), f"A jury's file is JSON, and this is not: {error}") from None


def _refuse(constant: str) -> float:
    raise ValueError(f"it holds {constant}")
