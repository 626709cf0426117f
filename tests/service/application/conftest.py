import pytest


@pytest.fixture
def count_calls(monkeypatch):
    """Gives a list that gains the result of each later call of a function or method."""

    def count(owner, name):
        real, results = getattr(owner, name), []

        def counted(*arguments, **options):
            results.append(real(*arguments, **options))
            return results[-1]

        monkeypatch.setattr(owner, name, counted)
        return results

    return count
