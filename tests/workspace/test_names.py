"""The names that users give to tasks, datasets and the like."""

import pytest

from hilum.errors import InputError
from hilum.workspace.names import check_name


@pytest.mark.parametrize("name", ["", "  "])
def test_an_empty_name_is_asked_for(name):
    with pytest.raises(InputError, match="The dataset has no name"):
        check_name(name, "dataset", is_folder=True)
