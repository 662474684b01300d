"""A candidate's scores worked out line by line, from its branch counts."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import copysign, log2, sqrt
from typing import Literal

from gaintree.model.candidates import Branch, Candidate
from gaintree.model.measures import xlog2x
from gaintree.model.settings import Boosting
from gaintree.wording.calculation import (
    Line,
    Quantity,
    Term,
    bracketed,
    difference,
    fraction,
    gathered,
    printed,
    product,
    quotient,
    rows_term,
    squared,
    total,
)
from gaintree.wording.condition_text import branch_text
from gaintree.wording.formatting import magnitude
from gaintree.wording.words import Words

Impurity = Literal["entropy", "gini"]

OF_THE_NODE = ("entropy", "gini", "mean", "variance")
"""The kinds of line that are the same for every candidate."""
MOST_BRANCHES = 12
MOST_TERMS = 30
"""The most distinct terms that one sum prints."""
TERMS_IN_ALL_BRANCHES = 120
LONGEST_BRANCH_NAME = 60
MOST_PURE_TERMS = 3
"""With more pure branches, the weighted sum has one term for them all."""


def working(
    candidate: Candidate, words: Words, every_measure: bool = False, *, every_branch: bool = False
) -> list[Line]:
    """The lines that lead to the candidate's score. `every_measure` adds those of the other criteria."""
    steps = candidate.record.criterion.steps
    derivation = _Derivation(candidate, words, every_branch)
    if boosting := candidate.record.settings.boosting:
        derivation.boosted_gain(boosting)
        return printed(derivation.quantities)
    derivation.known_share()
    # The other steps, such as the split information, are written on the way to one of these.
    writers: dict[str, Callable[[], None]] = {
        "gain": derivation.gain,
        "gain_ratio": derivation.gain_ratio,
        "gini_index": lambda: derivation.gini(with_fall="gini_fall" in steps),
        "variance_fall": derivation.variance_fall,
    }
    others = ["gain", "gain_ratio", "gini_index"] if every_measure and candidate.record.schema.classes else []
    for step in dict.fromkeys([*steps, *others]):
        if step in writers:
            writers[step]()
    derivation.missing_weights()
    return printed(derivation.quantities)


def split_off_shared(workings: list[list[Line]]) -> tuple[list[Line], list[list[Line]]]:
    """Every candidate starts from the node's impurity, so it is printed once, to the most digits needed.

    Returns such lines, and the workings without them.
    """
    by_kind = {
        kind: [line for lines in workings for line in lines if line.kind == kind] for kind in OF_THE_NODE
    }
    shared = {
        kind: max(same, key=lambda line: len(line.result)) for kind, same in by_kind.items() if len(same) > 1
    }
    return list(shared.values()), [[line for line in lines if line.kind not in shared] for lines in workings]


class _Derivation:
    """Collects the quantities of one candidate's arithmetic, in the order in which they are printed.

    To keep it short, pure branches share a line, and so do the smallest branches if there are many.
    """

    net_gain: Quantity
    """The gain after C4.5's penalty, if there is one. `gain` sets it."""

    def __init__(self, candidate: Candidate, words: Words, every_branch: bool) -> None:
        self.candidate, self.words, self.every_branch = candidate, words, every_branch
        self.quantities: list[Quantity] = []
        self.rows = float(candidate.record.rows[candidate.node])
        self.known = candidate.before.rows
        self.has_missing = candidate.known < 1
        filled = [branch for branch in candidate.branches if branch.rows > 0]
        pure = [branch for branch in filled if (branch.counts > 0).sum() == 1]
        self.pure = dict.fromkeys(pure if len(pure) > 1 and not every_branch else [])
        branches = [branch for branch in filled if branch not in self.pure]
        classes = min(max(int((candidate.before.counts > 0).sum()), 1), MOST_TERMS)
        limit = len(branches) if every_branch else min(MOST_BRANCHES, TERMS_IN_ALL_BRANCHES // classes)
        by_interest = sorted(branches, key=lambda branch: (branch.entropy == 0, -branch.rows))
        shown = set(by_interest[: limit - 1] if len(branches) > limit else by_interest)
        named = shown.union(self.pure) if len(self.pure) <= MOST_PURE_TERMS else shown
        self.shown = [branch for branch in filled if branch in named]
        self.hidden = [branch for branch in branches if branch not in shown]

    def add(self, kind: str, value: float, power: int = 0, /, **fields: object) -> Quantity:
        label = self.words.text(f"arithmetic.{kind}", **fields)
        self.quantities.append(Quantity(kind, label, value, power=power))
        return self.quantities[-1]

    def known_share(self) -> None:
        if self.has_missing:
            self.add("known", self.candidate.known).formula = lambda n: fraction(self.known, self.rows, n)

    def missing_weights(self) -> None:
        if self.has_missing and self.candidate.record.settings.share_missing:
            for branch in self.shown:
                self._missing_weight(branch)

    def _missing_weight(self, branch: Branch) -> None:
        share = self.add("missing_weight", branch.rows / self.known, branch=_branch_name(branch))
        share.formula = lambda n: fraction(branch.rows, self.known, n)

    def gain(self) -> None:
        candidate = self.candidate
        before = self._before("entropy")
        after = self._after("entropy")
        gain = self.net_gain = self.add("gain", candidate.gain)
        gain.formula = lambda n: self._of_known(difference(before.term(n), bracketed(after.sum(n))), n)
        gain.operands = [before, *after.operands]
        if not candidate.penalty:
            return
        penalty = self.add("penalty", candidate.penalty, count=f"{candidate.cuts:,}")
        rows = self.rows / candidate.record.schema.row_weight
        penalty.formula = lambda n: Term(
            f"log₂({candidate.cuts})/{rows_term(rows, n).text}",
            log2(candidate.cuts) / rows_term(rows, n).value,
        )
        net = self.net_gain = self.add("net_gain", candidate.gain - candidate.penalty)
        net.formula, net.operands = lambda n: difference(gain.term(n), penalty.term(n)), [gain, penalty]

    def gain_ratio(self) -> None:
        if self.candidate.split_info <= 0:
            return
        gain = self.net_gain
        sizes = [branch.rows for branch in self.candidate.branches]
        if self.has_missing:
            sizes.append(self.rows - self.known)
        kind = "split_info_missing" if self.has_missing else "split_info"
        info = self._impurity("entropy", kind, self.candidate.split_info, sizes)
        ratio = self.add("gain_ratio", self.candidate.gain_ratio)
        ratio.formula, ratio.operands = lambda n: quotient(gain.term(n), info.term(n)), [gain, info]

    def gini(self, with_fall: bool) -> None:
        before = self._before("gini") if with_fall else None
        after = self._after("gini")
        index = self.add("gini_index", self.candidate.gini)
        index.formula, index.operands = after.sum, after.operands
        if before:
            fall = self.add("gini_fall", self.candidate.score)
            fall.formula = lambda n: self._of_known(difference(before.term(n), index.term(n)), n)
            fall.operands = [before, index]

    def variance_fall(self) -> None:
        """How far the branches' means lie from the mean of them all: Σ share × (branch mean − mean)²."""
        candidate, centre = self.candidate, self.candidate.before.mean or 0.0
        variance = float(candidate.record.variances[candidate.node])
        unit, unit_squared = magnitude(sqrt(variance)), magnitude(variance)
        whole = self.add("variance", variance, unit_squared)
        mean = self.add("known_mean" if self.has_missing else "mean", centre, unit)
        means = [self.add("branch_mean", it.mean or 0.0, unit, branch=_branch_name(it)) for it in self.shown]
        rest = []
        if self.hidden:
            summed = sum(it.rows * ((it.mean or 0.0) - centre) ** 2 for it in self.hidden) / self.known
            rest = [self.add("other_terms", summed, unit_squared, count=len(self.hidden))]

        def formula(n: int) -> Term:
            terms = [
                product(fraction(branch.rows, self.known, n), squared(difference(own.term(n), mean.term(n))))
                for branch, own in zip(self.shown, means, strict=True)
            ]
            return self._of_known(total([*terms, *(each.term(n) for each in rest)]), n)

        fall = self.add("variance_fall", candidate.gain, unit_squared)
        fall.formula, fall.operands = formula, [mean, *means, *rest]
        share = self.add("variance_share", candidate.score)
        share.formula, share.operands = lambda n: quotient(fall.term(n), whole.term(n)), [fall, whole]

    def boosted_gain(self, boosting: Boosting) -> None:
        """Σ G²/(H + λ) over the branches, less the same for the node. H is a weight, and G is −H × mean."""
        candidate = self.candidate
        power = min(magnitude(candidate.record.variances[candidate.node] * self.rows), 0)

        def similarity(group: Branch, name: str, l2: float) -> Quantity:
            whole = -group.rows * (group.mean or 0.0)
            g = copysign(max(abs(whole) - boosting.l1, 0.0), whole)
            own = self.add("similarity", g * g / (group.rows + l2) if group.rows else 0.0, power, group=name)

            def formula(n: int) -> Term:
                above = Quantity("", "", g, power=min(magnitude(g), 0)).term(n)
                return quotient(
                    squared(above), bracketed(total([rows_term(group.rows, n), rows_term(l2, n)]))
                )

            own.formula = formula
            return own

        branch_l2 = candidate.record.settings.branch_l2(candidate.column)
        branches = [similarity(each, _branch_name(each), branch_l2) for each in self.shown]
        node = similarity(candidate.before, self.words.text("arithmetic.the_node"), boosting.l2)
        gain = self.add("gain", candidate.gain, power)

        def at_least_zero(n: int) -> Term:
            """With λ or α a split can lose, which the record holds as a gain of 0."""
            term = difference(total([each.term(n) for each in branches]), node.term(n))
            return term if term.value >= 0 else Term(f"max(0, {term.text})", 0.0)

        gain.formula, gain.operands = at_least_zero, [*branches, node]

    def _of_known(self, term: Term, places: int) -> Term:
        return product(fraction(self.known, self.rows, places), bracketed(term)) if self.has_missing else term

    def _before(self, measure: Impurity) -> Quantity:
        rows = self.candidate.before
        kind = f"known_{measure}" if self.has_missing else measure
        return self._impurity(measure, kind, getattr(rows, measure), rows.counts.tolist())

    def _after(self, measure: Impurity) -> "_WeightedMean":
        parts, zero = [], None
        for branch in self.shown:
            if branch in self.pure:
                quantity = zero = zero or self._pure(measure)
            else:
                value, counts, name = getattr(branch, measure), branch.counts.tolist(), _branch_name(branch)
                quantity = self._impurity(measure, f"branch_{measure}", value, counts, branch=name)
            parts.append((branch.rows, quantity))
        if self.pure and not zero:
            parts.append((sum(branch.rows for branch in self.pure), self._pure(measure)))
        if self.hidden:
            rows = sum(branch.rows for branch in self.hidden)
            mean = sum(branch.rows * getattr(branch, measure) for branch in self.hidden) / rows
            parts.append((rows, self.add(f"other_{measure}", mean, count=len(self.hidden))))
        return _WeightedMean(parts, self.known)

    def _pure(self, measure: Impurity) -> Quantity:
        """One line for all the branches that hold a single class."""
        quantity = self.add(f"pure_{measure}", 0.0, count=f"{len(self.pure):,}")
        quantity.formula = lambda _: Term("−1 log₂(1)" if measure == "entropy" else "1 − 1²", 0.0)
        return quantity

    def _impurity(
        self, measure: Impurity, kind: str, value: float, counts: Iterable[float], **fields: object
    ) -> Quantity:
        counts = [count for count in counts if count > 0]
        whole, rest = sum(counts), []
        if len(set(counts)) > MOST_TERMS and not self.every_branch:
            heaviest = set(sorted(Counter(counts), reverse=True)[: MOST_TERMS // 2])
            small = [count / whole for count in counts if count not in heaviest]
            summed = -sum(map(xlog2x, small)) if measure == "entropy" else sum(each**2 for each in small)
            counts = [count for count in counts if count in heaviest]
            rest = [self.add("other_terms", summed, count=len(small))]

        def formula(places: int) -> Term:
            shares = [fraction(count, whole, places) for count in counts]
            others = [each.term(places) for each in rest]
            return _entropy(shares, others) if measure == "entropy" else _gini(shares, others)

        quantity = self.add(kind, value, **fields)
        quantity.formula, quantity.operands = formula, rest
        return quantity


class _WeightedMean:
    """The branches' impurities, each with its rows."""

    def __init__(self, parts: list[tuple[float, Quantity]], rows: float) -> None:
        self.parts, self.rows = parts, rows
        self.operands = [quantity for _, quantity in parts]

    def sum(self, places: int) -> Term:
        return total([product(fraction(rows, self.rows, places), q.term(places)) for rows, q in self.parts])


def _entropy(shares: list[Term], others: list[Term]) -> Term:
    terms = (Term(f"{share.text} log₂({share.text})", xlog2x(share.value)) for share in shares)
    text, value = total(gathered(terms), " − ")
    return total([Term(f"−{text}", -value), *others])


def _gini(shares: list[Term], others: list[Term]) -> Term:
    squares = gathered(map(squared, shares))
    return difference(Term("1", 1), total([*squares, *others], " − "))


def _branch_name(branch: Branch) -> str:
    text = branch_text(branch.condition)
    return text if len(text) <= LONGEST_BRANCH_NAME else f"{text[: LONGEST_BRANCH_NAME - 1]}…"
