import pytest

from tests.chat import Chat


@pytest.fixture
def chat(memory):
    return Chat(memory)
