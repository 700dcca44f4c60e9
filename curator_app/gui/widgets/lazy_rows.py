"""Rows that are made when they are looked at."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

Row_co = TypeVar("Row_co", covariant=True)


class Rows(Protocol[Row_co]):
    def __len__(self) -> int: ...

    def __getitem__(self, number: int, /) -> Row_co: ...


class LazyRows(Generic[Row_co]):
    def __init__(self, count: int, make: Callable[[int], Row_co]) -> None:
        self._count = count
        self._make = make

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int, /) -> Row_co:
        return self._make(range(self._count)[number])
