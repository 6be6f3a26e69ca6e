"""Context managers that override process-wide state and restore it on exit."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


@contextmanager
def override_attributes(target: object, **values: Any) -> Iterator[None]:
    """Set attributes of a module, class or instance for the duration of the context."""
    with ExitStack() as restore_stack:
        for name, value in values.items():
            # `vars` preserves descriptors, and distinguishes an inherited attribute.
            original_attributes = dict(vars(target))
            setattr(target, name, value)
            if name in original_attributes:
                restore_stack.callback(setattr, target, name, original_attributes[name])
            else:
                restore_stack.callback(delattr, target, name)
        yield


@contextmanager
def override_environment(**variables: str) -> Iterator[None]:
    """Set environment variables for the duration of the context."""
    original_values = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(original_values)
