"""Finding kinds by words, in any script."""

import difflib
from collections.abc import Sequence

from scenewright.core import names
from scenewright.kinds.kind import Kind

_MOST_WORDS = 20
_FILLERS = frozenset({"a", "an", "the", "of", "for", "with", "and", "or", "to", "on", "in"})


def matching(kinds: Sequence[Kind], query: str) -> list[Kind]:
    """The best first: by name, then by synonym, then by description. With no match, those spelled most like it."""
    whole = names.normalise(query[:500])
    words = [word for word in whole.split("_") if word not in _FILLERS][:_MOST_WORDS]
    if not whole:
        return list(kinds)
    scored = [(score, kind) for kind in kinds if (score := _score(kind, whole, words))]
    return [kind for _, kind in sorted(scored, key=lambda pair: -pair[0])] or _spelled_like(kinds, whole)


def nearest(kinds: Sequence[Kind], name: str) -> list[str]:
    synonymous = [kind for kind in kinds if name in map(names.normalise, kind.synonyms)]
    found = synonymous or [*_spelled_like(kinds, name, 0.8), *(matching(kinds, name) if name else ())]
    return list(dict.fromkeys(kind.name for kind in found))[:3]


def _spelled_like(kinds: Sequence[Kind], word: str, cutoff: float = 0.7) -> list[Kind]:
    by_title = {title: kind for kind in reversed(kinds) for title in _titles(kind)} | {k.name: k for k in kinds}
    return list(dict.fromkeys(by_title[title] for title in difflib.get_close_matches(word, by_title, 5, cutoff)))


def _titles(kind: Kind) -> list[str]:
    return [kind.name, *map(names.normalise, kind.synonyms)]


def _score(kind: Kind, whole: str, words: list[str]) -> int:
    titles = _titles(kind)
    texts = ((8, kind.name.split("_")), (6, "_".join(titles).split("_")), (2, _words(kind)))
    exact = 100 if _same(whole, kind.name) else 50 if any(_same(whole, title) for title in titles) else 0
    return exact + sum(
        next((points for points, known in texts if any(_meets(word, one) for one in known)), 0) for word in words
    )


def _words(kind: Kind) -> list[str]:
    return names.normalise(" ".join((kind.description, kind.origin, *kind.tags, *kind.topics))).split("_")


def _same(word: str, known: str) -> bool:
    return word in (known, f"{known}s", f"{known}es", f"{known.removesuffix('f')}ves") or known == f"{word}s"


def _meets(word: str, known: str) -> bool:
    """Chinese and Japanese put no spaces between words, so there either may lie within the other."""
    if word.isascii() or not known:
        return _same(word, known) or (len(word) > 3 and known.startswith(word))
    return word in known or (not known.isascii() and known in word)
