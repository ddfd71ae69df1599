import contextlib
import json

from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.questions import holds_questions, read_questions

TEXT = st.text(st.characters(codec="utf-8"), min_size=1)
QUESTIONS = st.fixed_dictionaries(
    {"id": TEXT, "question": TEXT, "answer": TEXT}, optional={"options": st.lists(TEXT, min_size=2), "topic": TEXT}
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)
ANY_ROW = st.dictionaries(st.sampled_from(["id", "ID", "question", "options", "answer", "topic", "other"]), VALUES)
SPOILT = st.builds(lambda question, fields: json.dumps(question | fields).encode(), QUESTIONS, ANY_ROW)


@given(st.lists(QUESTIONS, min_size=1, max_size=4), st.sampled_from(["\n", "\r\n"]))
def test_questions_are_read_as_they_were_written(questions, newline):
    data = newline.join(json.dumps(question, ensure_ascii=False) for question in questions).encode()
    assert holds_questions(data)
    read = [(line, question.model_dump(exclude_none=True)) for line, question in read_questions(data)]
    assert read == list(enumerate(questions, 1))


@given(st.binary() | SPOILT)
def test_any_bytes_give_questions_or_invalid_input(data):
    with contextlib.suppress(InvalidInput):
        assert all(isinstance(question.answer, str) for _, question in read_questions(data))
