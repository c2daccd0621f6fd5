"""What priors and features need from a transcript, and how to say that it is missing."""

from collections.abc import Iterable, Set

from segkit.data.document import Document
from segkit.data.utterance_data import FIELD
from segkit.errors import OptionError
from segkit.interfaces import BoundaryPrior, Feature
from segkit.registry.blame import kind_and_name

INPUTS = {"times": "times", "ends": "end times", "speakers": "two or more speakers"}


def demand_inputs(components: Iterable[Feature | BoundaryPrior], document: Document) -> None:
    """Raise `OptionError` unless the document provides all that the components need."""
    for component in components:
        if missing := missing_inputs(component, document):
            raise OptionError(f"{document.name}: {kind_and_name(component)} needs {missing}")


def missing_inputs(component: Feature | BoundaryPrior, document: Document) -> str:
    """What the component needs and the document lacks, in words. It is empty if all is there."""
    return in_words(component.needs - document.provides, document.provides)


def in_words(needs: Set[str], provided: Set[str]) -> str:
    """Unmet needs as a message gives them. If a field is missing, the others are listed."""

    def fields(among: Set[str]) -> list[str]:
        return sorted(repr(need.removeprefix(FIELD)) for need in among if need.startswith(FIELD))

    words = [INPUTS[need] for need in sorted(needs & INPUTS.keys())]
    if fields(needs):
        there = ", ".join(fields(provided))
        found = f"the input's fields are {there}" if there else "the input has no other fields"
        words.append(f"the field {' and '.join(fields(needs))} ({found})")
    return " and ".join(words)
