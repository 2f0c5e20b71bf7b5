"""The base of everything that a theorem is made of."""

from typing import NoReturn


class Frozen:
    """Nothing can be assigned, not even the class.

    A frozen dataclass would not do: calling its `__init__` or `__setstate__` again changes it.
    Having a base of our own also stops a look-alike from taking on our class by `__class__ = …`.
    """

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def _set(self, **fields: object) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)
