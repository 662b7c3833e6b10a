import pytest

from hilum.ontology import size_in_mm


@pytest.mark.parametrize(("text", "size_mm"), [
    ("3.5 cm", 35),
    ("11×7mm", 11),
    ("8 mm x 1.2 cm", 12),
    ("2,5-cm", 25),
    ("T8", None),
])  # fmt: skip
def test_a_size_is_its_longest_dimension_in_mm(text, size_mm):
    assert size_in_mm(text) == size_mm
