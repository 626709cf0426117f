import pytest

from match_api.v1.log_pb2 import Cause
from match_domain.review.outcomes import tell_intervention


@pytest.mark.parametrize(("name", "who"), [("organiser", "The organiser"), ("Ada", "An organiser (Ada)")])
def test_an_organiser_is_named_unless_the_name_says_nothing_more(name, who):
    assert tell_intervention([], Cause(look={"organiser": name})) == f"{who} looks at the whole log."
