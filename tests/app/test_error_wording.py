"""What pydantic finds is said in the words of JSON."""

import pytest


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"model": []}, "model must be a JSON object, in { }."),
        ({"data": {"range": [1, 2, 3]}}, "data.range must have at most 2 items."),
        ({"data": {"source": "table", "features": []}}, "data.features must have at least 1 item."),
    ],
)
def test_a_value_of_the_wrong_shape(client, body, message):
    assert client.refusal("/fit", **body)["msg"] == message
