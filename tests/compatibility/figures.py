"""The figures that a server works out from a stored database: reports, estimates and its juries' decisions."""

from tests.compatibility.decisions import decision_of, spread_of_choices, spread_of_grades

_ESTIMATES = {"verdicts": "label=pass&versus=main", "grades": "criterion=clarity"}


def figures_of(http):
    """Ask a server for each panel's report and estimate, then have each panel's jury decide a spread of elections.

    The elections are stored, so the server must be running on a copy of the database.
    """
    panels = sorted(panel["panel"] for panel in http.get("/v1/panels").raise_for_status().json()["items"])
    paths = [f"/v1/panels/{panel}" for panel in panels]
    paths += [f"/v1/panels/{panel}/estimate?{query}" for panel, query in _ESTIMATES.items() if panel in panels]
    reports = {path: http.get(path).raise_for_status().json() for path in paths}

    def judges(panel):
        return sorted(judge["voter"] for judge in reports[f"/v1/panels/{panel}"]["judges"])

    spreads = {
        "learned": lambda: spread_of_choices(judges("learned"), "ABCD", topics=(None, "law", "maths")),
        "verdicts": lambda: spread_of_choices(judges("verdicts"), ("pass", "fail"), systems=(None, "main", "branch")),
        "grades": lambda: spread_of_grades(judges("grades"), ("clarity", "accuracy"), (1, 5)),
    }
    requests = [request | {"panel": panel} for panel in panels if panel in spreads for request in spreads[panel]()]
    decisions = []
    for request in requests:
        result = http.post("/v1/elections", json=request).raise_for_status().json()
        decisions.append({"request": request, "decision": decision_of(result)})
    return {"reports": reports, "decisions": decisions}
