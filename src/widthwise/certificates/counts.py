"""The two ways that a count of errors becomes a certificate."""

import math
from dataclasses import dataclass

from widthwise._text import counted
from widthwise.bounds.tails import binomial_upper_limit, check_delta, hypergeometric_upper_limit
from widthwise.certificates.certificate import Certificate


@dataclass(frozen=True)
class ErrorCount:
    """`errors` among `size` random draws, by one of exp(`log_choices`) classifiers fixed beforehand."""

    method: str
    errors: int
    size: int
    population: str
    assumptions: tuple[str, ...]
    log_choices: float = 0.0
    replacement: bool = True
    unit: str = "item"

    def certificate(self, delta: float) -> Certificate:
        check_delta(delta)
        bound = self._limit(self.errors, delta)
        notes: tuple[str, ...] = ()
        if self.too_few(delta):
            notes = (
                f"There are too few {self.unit}s: on {counted(self.size, self.unit)}, even no error would "
                "leave a bound of 50% or more.",
            )
        share = self.errors / self.size if self.size else 0.0
        return Certificate(
            bound,
            bound,
            float(delta),
            self.method,
            share,
            self.size,
            self.population,
            self.assumptions,
            notes,
        )

    def too_few(self, delta: float) -> bool:
        """Whether even a faultless classifier could not be shown to beat a coin."""
        return self._limit(0, delta) >= 0.5

    def _limit(self, errors: int, delta: float) -> float:
        log_level = math.log(delta) - self.log_choices
        return binomial_upper_limit(errors, self.size, log_level, replacement=self.replacement)


@dataclass(frozen=True)
class PoolCount:
    """`errors` among `size` items drawn without replacement from `pool` items. It bounds the others."""

    errors: int
    size: int
    pool: int
    assumptions: tuple[str, ...]
    log_choices: float = 0.0

    def certificate(self, delta: float) -> Certificate:
        check_delta(delta)
        log_level = math.log(delta) - self.log_choices
        wrong = hypergeometric_upper_limit(self.errors, self.size, self.pool, log_level) - self.errors
        others = self.pool - self.size
        bound = wrong / others
        notes = () if wrong == others else (f"That is at most {wrong:,} of them.",)
        population = f"the {counted(others, 'unlabelled item')}"
        share = self.errors / self.size
        return Certificate(
            bound, bound, float(delta), "pool", share, self.size, population, self.assumptions, notes
        )
