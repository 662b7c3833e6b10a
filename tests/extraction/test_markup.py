import pytest
from hypothesis import given
from hypothesis import strategies as st
from sound_extraction import assert_sound

from hilum.errors import InputError
from hilum.extraction.formats.markup import parse_markup

FRAGMENTS = [*"[]|+-?~alj012< \\", "mass", "[a|+1]", "[b|-2<1]", "[c|l12]"]


@pytest.mark.parametrize(("line", "message"), [
    ("[effusion|x]", "column 1 is not part"),
    ("[eff|+]usion", "whole words"),
    ("[mass|+] [edema|+]", "number of its own"),
    ("[left|l] [mass|+1] [edema|+2]", "needs the numbers"),
    ("[left|l3] [mass|+1] [edema|+2]", "names 3"),
    ("[mass|+1<1]", "names 1"),
])  # fmt: skip
def test_bad_markup_is_explained(line, message):
    with pytest.raises(InputError, match=message):
        parse_markup(line)


@given(st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_any_line_is_refused_or_sound(line):
    try:
        sentence = parse_markup(line)
    except InputError:
        return
    assert_sound(sentence)
