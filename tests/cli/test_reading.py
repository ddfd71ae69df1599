import pickle
import shlex

import pytest

from jurybox.cli.reading import as_flags, read_keywords
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import Notes, read_recorded


def test_a_refusal_carries_its_alternatives_as_data_wherever_it_is_moved_or_sent():
    with pytest.raises(InvalidInput) as caught:
        list(read_recorded(b"item,target,m1,m2\n1,A,A,B\n2,B,B,B\n"))
    (fault,) = pickle.loads(pickle.dumps(caught.value.under("votes.csv"))).faults
    options = [dict(suggestion.options) for suggestion in fault.suggestions]
    assert options == [{"columns": "gold:target"}, {"ignore": "target"}, {"voters": "target,m1,m2"}]
    assert "To keep it as metadata, say ignore=target." in str(fault)
    assert "To keep it as metadata, say --ignore=target." in fault.describe(as_flags)


def test_a_suggested_flag_can_be_pasted_into_a_shell_and_the_message_is_left_alone():
    error = InvalidInput.at(["x"], "It says, ignore=this.", suggest={"missing": ["it's $HOME", "a,b"], "scale": "1,5"})
    said, _, flags = error.faults[0].describe(as_flags).removesuffix(".").partition(" Say ")
    assert said == "x: It says, ignore=this."
    assert shlex.split(flags) == ['--missing=it\'s $HOME,"a,b"', "--scale=1,5"]


def test_a_task_is_read_from_its_file_and_a_fault_names_the_file(tmp_path):
    path = tmp_path / "task.yaml"
    with pytest.raises(InvalidInput, match=r"--task: .* cannot be read"):
        read_keywords(task=path)
    path.write_text("labels: [réussi, raté]", encoding="utf-16")
    assert read_keywords(task=path)["task"].labels == ["réussi", "raté"]
    path.write_text("labels: [pass]")
    with pytest.raises(InvalidInput) as caught:
        read_keywords(task=path)
    assert caught.value.faults[0].loc == (str(path), "labels")


def test_a_warning_suggests_flags_too():
    notes = Notes()
    list(read_recorded(b'{"votes": {"a": "x"}, "label": "x"}', notes=notes))
    assert notes.describe_warnings(as_flags) == ["'label' is metadata. If it holds outcomes, say --columns=gold:label."]
