"""`jury.json`: a calibration as a file. It has no version number, so the same rows give the same file anywhere."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from math import isfinite

from pydantic import ValidationError

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.leans import Leans


def write_jury_file(calibration: Calibration) -> bytes:
    """Return the contents of `jury.json` for a calibration."""
    return json.dumps(replace(calibration, version=None).to_data(), allow_nan=False).encode() + b"\n"


def read_jury_file(data: bytes) -> Calibration:
    """Read the calibration in a `jury.json`. Raise InvalidInput for another kind of file, a damaged one or a later
    format.
    """
    try:
        calibration = Calibration.from_data(
            json.loads(data, parse_float=_parse_finite_float, parse_constant=_parse_finite_float)
        )
    except ValidationError as error:
        faults = error.errors()
        if any(fault["loc"] == ("format",) for fault in faults):
            raise InvalidInput.at(["format"], "This jury was saved by a later release. Upgrade jurybox.") from None
        message = f"This is not a file that Jury.save or a server's jury.json gave. {faults[0]['msg']}."
        raise InvalidInput.at(faults[0]["loc"], message) from None
    except (ValueError, RecursionError) as error:
        raise InvalidInput.at((), f"A jury's file must be JSON, and this file is not: {error}") from None
    if part := next(_damaged_parts(calibration), None):
        raise InvalidInput.at(
            [part], "This jury's file has been edited or damaged: it holds numbers that no fit could give."
        )
    return replace(calibration, version=None)


def _parse_finite_float(text: str) -> float:
    """Parse a JSON number, and raise ValueError for NaN or infinity."""
    if not isfinite(number := float(text)):
        raise ValueError(f"it holds {text}")
    return number


def _damaged_parts(calibration: Calibration) -> Iterator[str]:
    """Yield the names of the calibration's parts that have the right types, but with which no election could be
    counted.
    """
    for name, model in ("model", calibration.model), ("guarded", calibration.guarded or calibration.model):
        weights, leans = model.weights, model.weights.leans
        totals = [each.usual_total for each in weights.topics.values()] + [weights.usual_total]
        if min(totals) <= 0 or len(model.scale.curves) < 2 or (leans and not _is_square(leans)):
            yield name
    if calibration.certificate.steps and calibration.certificate.tested <= 0:
        yield "certificate"
    if calibration.grades and (errors := calibration.grades.errors):
        variances = errors.variance, errors.judge_variance, *errors.criteria.values()
        if min(errors.units, errors.usual_judges) <= 0 or min(variances) < 0:
            yield "grades"


def _is_square(leans: Leans) -> bool:
    """Tell whether the bases, each system's terms, and each row and column of each judge's leans have one entry for
    each label.
    """
    tables = leans.judges.values()
    return {len(leans.base), *map(len, tables), *map(len, chain(*tables, leans.systems.values()))} == {
        len(leans.labels)
    }
