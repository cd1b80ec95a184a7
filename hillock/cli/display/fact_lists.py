"""Facts: listed, erased, guessed and drawn as a tree."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from rich.tree import Tree

from hillock.cli.display.labels import count, ending, origin
from hillock.cli.screen import Part, Screen, styled
from hillock.results import Erasure, Fact, Guess, Link

MAX_ERASED_SHOWN = 30


def sentence(fact: Fact) -> list[Part]:
    mark = ending(fact)
    text: Part = (fact.text, "dim" if fact.retired else "")
    return [text, (f" [{mark}]", "yellow")] if mark else [text]


def listed(screen: Screen, fact: Fact, *extra: Part, indent: int = 0) -> None:
    origins = list(dict.fromkeys(origin(each) for each in fact.citations))
    more = f" and {len(origins) - 1} more" if len(origins) > 1 else ""
    source = f" ({origins[0]}{more})" if origins else ""
    screen.line((f"#{fact.id} ", "dim"), *sentence(fact), (source, "dim"), *extra, indent=indent)


def history(screen: Screen, facts: Iterable[Fact]) -> None:
    for fact in facts:
        since = f"from {fact.held_from[:10]}, " if fact.held_from else ""
        retired = f", retired {fact.retired[:10]}" if fact.retired else ""
        listed(screen, fact)
        screen.line((f"{since}recorded {fact.recorded[:10]}{retired}", "dim"), indent=4)


def amount(erasure: Erasure) -> str:
    return f"{count(len(erasure.facts), 'fact')} and {count(erasure.sentences, 'sentence')}"


def doomed(screen: Screen, erasure: Erasure) -> None:
    for fact in erasure.facts[:MAX_ERASED_SHOWN]:
        listed(screen, fact, indent=2)
    if (more := len(erasure.facts) - MAX_ERASED_SHOWN) > 0:
        screen.line((f"and {more:,} more", "dim"), indent=2)


def guesses(screen: Screen, found: Sequence[Guess]) -> None:
    if not found:
        screen.line("The holographic trace has no guess that stands out from its noise.")
        return
    screen.line(("Associative guesses from the holographic trace (not answers):", "yellow"))
    screen.table(
        (
            (
                guess.subject,
                guess.predicate,
                guess.object,
                f"{guess.score:.2f}",
                f"{guess.z:.1f}",
                ("yes", "green") if guess.verified else ("no", "red"),
            )
            for guess in found
        ),
        headers=("subject", "predicate", "object", "score", "z", "in the store"),
    )


def tree(screen: Screen, name: str, links: Sequence[Link]) -> None:
    """Hang each fact once, under the nearest entity that it names."""
    around: dict[str, list[Fact]] = defaultdict(list)
    for link in sorted(links, key=lambda link: (bool(link.fact.retired), -link.weight)):
        for end in dict.fromkeys((link.fact.subject, link.fact.object)):
            around[end].append(link.fact)
    root = Tree(styled((name, "bold")), guide_style="dim")
    waiting = deque([(name, root)])
    drawn: set[int] = set()
    while waiting:
        entity, node = waiting.popleft()
        for fact in around.pop(entity, []):
            if fact.id not in drawn:
                drawn.add(fact.id)
                branch = node.add(styled(*sentence(fact)))
                if other := fact.object if fact.subject == entity else fact.subject:
                    waiting.append((other, branch))
    # What is reached only through a qualifier has no branch of its own.
    for link in links:
        if link.fact.id not in drawn:
            root.add(styled(*sentence(link.fact)))
    screen.out.print(root)
