"""Reads a file of PSVN."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fewest.files.text import Line
from fewest.model.errors import DefinitionError, InputError, excerpt
from fewest.puzzles.psvn.system import ANY, FREE, MOST_RULES, VALUES, Rule, TooManyRulesError, at_most
from fewest.puzzles.variants.costs import whole_cost

MOST_VARIABLES, MOST_VALUES, MOST_WORDS = 256, 255, 5_000_000
Domain = tuple[str, ...]


@dataclass(frozen=True)
class Psvn:
    domains: tuple[Domain, ...]  # By variable.
    rules: tuple[Rule, ...]
    labels: tuple[str, ...]
    assured: tuple[Rule, ...]  # The same rules, which also test what the file says is known to hold.
    goals: tuple[Rule, ...]  # Only their tests count.


class _Words:
    def __init__(self, lines: Iterable[Line]) -> None:
        self._rest: list[tuple[int, str]] = []
        for number, text in lines:
            self._rest += [
                (number, word) for word in re.findall(r"=>|(?:(?!=>)\S)+", re.sub(r"[#;].*", "", text))
            ]
            if len(self._rest) > MOST_WORDS:
                raise DefinitionError(
                    f"Line {number}: the file has over {MOST_WORDS:,} words. Give a shorter one."
                )
        self._rest.reverse()
        self.line = 1

    @property
    def next(self) -> str:
        return self._rest[-1][1].upper() if self._rest else ""

    def take(self, wanted: str) -> str:
        if not self._rest:
            raise DefinitionError(f"The file ends where {wanted} should follow.")
        self.line, word = self._rest.pop()
        return word

    def number(self, wanted: str, most: int) -> int:
        if not re.fullmatch(r"[0-9]{1,6}", word := self.take(wanted)) or not 0 < int(word) <= most:
            raise DefinitionError(f"Expected {wanted}, from 1 to {most}, but found {excerpt(word)}.")
        return int(word)

    def row(self, count: int) -> list[str]:
        row = []
        for done in range(count):
            row.append(self.take("a value"))
            if row[-1].upper() in ("=>", "LABEL", "COST", "GOAL"):
                raise DefinitionError(
                    f"{row[-1]} comes after {done} values. Give one for each of the {count} variables."
                )
        return row


def read_psvn(lines: Iterable[Line]) -> Psvn:
    words = _Words(lines)
    try:
        return _read(words)
    except TooManyRulesError:
        raise DefinitionError(
            f"Line {words.line}: that makes over {MOST_RULES:,} rules. Give fewer."
        ) from None
    except InputError as error:
        raise DefinitionError(f"Line {words.line}: {error}") from None


def _read(words: _Words) -> Psvn:
    named: dict[str, Domain] = {}
    while words.next == "DOMAIN":
        _, name = words.take(""), words.take("the domain's name").upper()
        values = named[name] = tuple(words.row(words.number("the domain's size", MOST_VALUES)))
        if len(set(map(str.upper, values))) < len(values):
            raise DefinitionError(
                f"The domain {excerpt(name)} has a value twice. Letter case does not tell them apart."
            )
    domains = tuple(
        _domain(words.take("a domain"), named)
        for _ in range(words.number("the number of variables", MOST_VARIABLES))
    )
    ranges, count = [range(len(each)) for each in domains], 0
    rules, assured, labels, goals = list[Rule](), list[Rule](), list[str](), list[Rule]()
    while words.next:
        if words.next == "GOAL":
            words.take("")
            goals.append(read_rule(words.row(len(domains)), ["-"] * len(domains), domains, heeds_stars=True))
            continue
        left, count = words.row(len(domains)), count + 1
        if (arrow := words.take("=>")) != "=>":
            raise DefinitionError(f"Expected => after {len(domains)} values, but found {excerpt(arrow)}.")
        right, more = words.row(len(domains)), {"LABEL": f"rule_{count}", "COST": "1"}
        while (keyword := words.next) in more:
            _, more[keyword] = words.take(""), words.take(f"the {keyword.lower()}")
        if not re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]*)?", more["COST"]):
            raise DefinitionError(f"{excerpt(more['COST'])} is no cost. Give a whole number from 0.")
        cost = whole_cost(float(more["COST"]), "the rule")
        for heeds_stars, own in ((False, rules), (True, assured)):
            own += at_most(read_rule(left, right, domains, heeds_stars)._replace(cost=cost).instances(ranges))
        labels += [more["LABEL"]] * (len(rules) - len(labels))
        if len(rules) > MOST_RULES:
            raise TooManyRulesError
    if not goals or not rules:
        raise DefinitionError(f"The file has no {'rule' if goals else 'GOAL'}. Add one.")
    return Psvn(domains, tuple(rules), tuple(labels), tuple(assured), tuple(goals))


def _domain(word: str, named: dict[str, Domain]) -> Domain:
    if word.upper() in named:
        return named[word.upper()]
    if not (match := re.fullmatch(r"([0-9]{1,3})(N?)", word.upper())) or not 0 < int(match[1]) <= MOST_VALUES:
        raise DefinitionError(
            f"{excerpt(word)} is no domain. Name one, or give a size of up to {MOST_VALUES}, as in 3 or 3N."
        )
    return tuple(str(value + bool(match[2])) for value in range(int(match[1])))


def value_of(word: str, domain: Domain) -> int | None:
    return _numbers(domain).get(word.upper())


@lru_cache(maxsize=256)
def _numbers(domain: Domain) -> dict[str, int]:
    return {value.upper(): number for number, value in enumerate(domain)}


def read_rule(
    left: Sequence[str], right: Sequence[str], domains: Sequence[Domain], heeds_stars: bool
) -> Rule:
    """A word with a star is known to hold. It is tested only if `heeds_stars`, but may always give its value."""
    tests, equals, results = [ANY] * len(domains), list(range(len(domains))), []
    firsts, tested, free = dict[str, int](), dict[str, int](), dict[str, int]()

    def variable(word: str, at: int, known: dict[str, int]) -> int:
        if word.isdigit():
            raise DefinitionError(
                f"{word} is no value of variable {at + 1}, which takes {' '.join(domains[at][:20])}."
            )
        if domains[first := known.setdefault(word.upper(), at)] != domains[at]:
            raise DefinitionError(
                f"{excerpt(word)} stands for variables of different domains. Use two names."
            )
        return first

    for at, written in sorted(enumerate(left), key=lambda pair: pair[1].startswith("*")):
        word, is_tested = written.removeprefix("*"), heeds_stars or not written.startswith("*")
        if (value := value_of(word, domains[at])) is not None:
            tests[at] = value if is_tested else ANY
        elif word != "-":
            variable(word, at, firsts)
            equals[at] = tested.setdefault(word.upper(), at) if is_tested else at
    for at, word in enumerate(each.removeprefix("*") for each in right):
        if word == "-" or (value := value_of(word, domains[at])) is not None:
            results.append(VALUES + at if word == "-" else value or 0)
        else:
            results.append(
                VALUES + variable(word, at, firsts)
                if word.upper() in firsts
                else FREE - variable(word, at, free)
            )
    return Rule(tuple(tests), tuple(equals), tuple(results))
