import os

import pytest

from rasa_mtrl.tools.overrides import override_attributes, override_environment


def test_defined_and_inherited_attributes_are_restored_after_an_exception():
    class Base:
        inherited = 1

    class Derived(Base):
        defined = staticmethod(abs)

    with pytest.raises(KeyError), override_attributes(Derived, inherited=2, defined=3):
        assert (Derived.inherited, Derived.defined) == (2, 3)
        raise KeyError
    assert "inherited" not in vars(Derived)
    assert isinstance(vars(Derived)["defined"], staticmethod)


def test_existing_and_new_environment_variables_are_restored(monkeypatch):
    monkeypatch.setenv("MTRL_EXISTING", "old")
    with override_environment(MTRL_EXISTING="new", MTRL_ADDED="new"):
        assert os.environ["MTRL_EXISTING"] == os.environ["MTRL_ADDED"] == "new"
    assert os.environ["MTRL_EXISTING"] == "old"
    assert "MTRL_ADDED" not in os.environ
