import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from jurybox.cli.tally import app
from jurybox.core.voting import InvalidInput

LUNCH = "voter,Pizza,Sushi,Tacos\nann,1,2,3\nbo,3,1,2\ncy,2,1,3\n"
SPLIT = "choice\nA\nB\n"


def run(text, *flags):
    return CliRunner().invoke(app, ["-", *flags], input=text, catch_exceptions=False).stdout


def result(text, *flags):
    return json.loads(run(text, "--json", *flags))


def table(text, *flags):
    return [" ".join(line.split()) for line in run(text, *flags).splitlines()[1:] if line.strip(" ─")]


def test_the_output_begins_with_how_the_file_was_read():
    reading = "Voters: 'ann', 'bo', 'cy'. Votes: ranking. Candidates: 'Pizza', 'Sushi', 'Tacos'."
    assert run(LUNCH, "--rule", "borda").splitlines()[0] == result(LUNCH, "--rule", "borda")["reading"] == reading
    assert run(SPLIT, "--rule", "plurality").startswith("Voters: 2 unnamed. Votes: choice. Candidates: as the votes")


def test_the_table_shows_the_winner_the_standings_and_what_was_assumed():
    assert table(LUNCH, "--rule", "borda") == [
        "Winner by borda: Sushi",
        "Place Candidate Score",
        "1 Sushi 5",
        "2 Pizza 3",
        "3 Tacos 1",
        "Ballots: 3 counted.",
        "The cells were read as ranks, 1 best.",
    ]


def test_a_runoff_shows_its_first_and_last_rounds():
    lines = table("count,ranking\n4,A\n3,B\n2,C > B\n", "--rule", "stv")
    assert lines[1:5] == ["Candidate Round 1 Round 2", "B 3 5", "A 4 4", "C 2"]


def test_a_pairwise_rule_shows_each_candidates_record():
    assert table(LUNCH, "--rule", "condorcet")[2:5] == ["Sushi 2-0-0", "Pizza 1-0-1", "Tacos 0-0-2"]


def test_names_are_never_markup_or_terminal_codes():
    assert table("choice\n[bold]:pizza:\x1b[2J\n", "--rule", "plurality")[0].endswith(r": [bold]:pizza:\x1b[2J")


def test_a_name_that_the_terminal_cannot_show_is_spelt_out():
    shown = CliRunner(charset="ascii").invoke(app, ["-", "--rule", "plurality"], input="choice\nZoë\n".encode())
    assert shown.stdout.splitlines()[1].startswith(r"Winner by plurality: Zo\xeb")


def test_a_tie_stands_unless_a_flag_breaks_it():
    assert table(SPLIT, "--rule", "plurality")[0] == "Tie by plurality"
    assert result(SPLIT, "--rule", "plurality", "--tie-break", "lexicographic")["winner"] == "A"


def test_a_drawn_seed_repeats_the_pick():
    flags = ("--rule", "plurality", "--tie-break", "random")
    first = result(SPLIT, *flags)
    assert result(SPLIT, *flags, "--seed", str(first["seed"])) == first


@pytest.mark.parametrize(
    ("setting", "winner"), [("min_share=2/3", "A"), ("min_share=0.7", None), ("min_weight=2", "A")]
)
def test_options_are_json_or_text(setting, winner):
    assert result("choice\nA\nA\nB\n", "--rule", "threshold", "--option", setting)["winner"] == winner


def test_a_request_can_be_recounted_by_another_rule():
    request = json.dumps({"rule": "threshold", "options": {"min_weight": 2}, "profile": {"ballots": [{"choice": "A"}]}})
    assert result(request)["winner"] is None
    recount = result(request, "--rule", "plurality")
    assert recount["winner"] == "A"
    assert "'min_weight'" in recount["conventions"][0]


@pytest.mark.parametrize(
    ("text", "flags", "start"),
    [
        (SPLIT, "", "Say how to count with --rule: plurality"),
        (SPLIT, "--rule bord", "--rule: "),
        (SPLIT, "--rule borda --cells marks", "--cells: "),
        (SPLIT, "--rule stv --option internal_ties=some", "--option internal_ties: "),
        (SPLIT, "--rule sequential", "--option agenda: "),
        ("Lunch\nvoter,choice\nann,A\n\nann,B\n", "--rule plurality", "line 5: "),
        ("weight,choice\n1,A\n-1,B\n", "--rule plurality", "line 3: "),
        ('{"candidates": ["A"],\n"ballots": [\n{"choice": "Z"}]}', "--rule plurality", "line 3: ballots[0].choice: "),
    ],
)
def test_an_error_names_its_line_or_its_flag(text, flags, start):
    with pytest.raises(InvalidInput) as caught:
        run(text, *flags.split())
    assert str(caught.value).startswith(start)


@pytest.mark.parametrize(
    ("name", "rule", "winner", "voters"),
    [
        ("burlington_2009.toi", "plurality", "Kurt Wright", 8980),
        ("burlington_2009.toi", "stv", "Bob Kiss", 8980),
        ("burlington_2009.toi", "condorcet", "Andy Montroll", 8980),
        ("debian_2007.toc", "schulze", "Sam Hocevar", 482),
        ("dublin_west_2002.soi", "plurality", "Brian Lenihan F.F.", 29_988),
        ("dublin_west_2002.soi", "stv", "Brian Lenihan F.F.", 29_988),
        ("dublin_west_2002.soi", "condorcet", "Brian Lenihan F.F.", 29_988),
        ("skating_pairs.soc", "condorcet", "Kazakova And Dmitriev", 9),
        ("french_approval.cat", "approval", "Chirac", 365),
    ],
)
def test_real_elections_give_their_known_winners(shared_data, name, rule, winner, voters):
    counted = result((shared_data / "preflib" / name).read_bytes(), "--rule", rule)
    assert (counted["winners"], counted["turnout"]["counted"]) == ([winner], voters)


def test_a_short_list_and_a_veto_can_be_asked_for():
    assert "Selected: Sushi, Pizza." in table(LUNCH, "--rule", "borda", "--top", "2")
    assert result(LUNCH, "--rule", "borda", "--veto", "ann", "--against", "Sushi")["reason"] == "vetoed"


def test_columns_can_be_ignored_and_an_encoding_named():
    text = "a,b,choice,vote\n1,2,Dvořák,x\n".encode("cp1250")
    assert (
        result(text, "--rule", "plurality", "--ignore", "vote", "--ignore", "a", "--encoding", "cp1250")["winner"]
        == "Dvořák"
    )


def test_the_limit_on_candidates_is_the_settings(monkeypatch):
    monkeypatch.setenv("JURYBOX_MAX_CANDIDATES", "2")
    with pytest.raises(InvalidInput, match="JURYBOX_MAX_CANDIDATES"):
        run(LUNCH, "--rule", "borda")


@pytest.mark.slow
def test_it_starts_without_numpy():
    script = "import sys, jurybox.cli.main, jurybox.cli.tally.counting; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "numpy" not in imported.split()
