"""The order of the chapter, and the words that open each section.

The library's order is that of proof, which scatters the parts of a result. A result that is not
named here needs no entry: it appears in a section named after its topic.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..library import Result, Topic


@dataclass(frozen=True)
class Heading:
    label: str
    title: str
    families: str  # ids without their parts, between spaces
    introduction: str = ""
    kind: str = "Theorem"


HEADINGS = (
    Heading(
        "tools",
        "Tools",
        "reverse-triangle geometric-series stochastic-nonexpansive holder-rows sup-difference "
        "contraction-unrolling",
        "Most proofs below repeat a few moves: split an error in two, note that averaging and "
        "maximising do not enlarge it, and sum a geometric series. Each such sum costs a factor of "
        r"$1/(1 - \gamma)$, which is called the horizon.",
        kind="Lemma",
    ),
    Heading(
        "evaluating",
        "Evaluating a policy",
        "bellman-invertible evaluation-operator policy-evaluation",
        "The values of a fixed policy solve a linear system. We show that the system has one "
        "solution, and how far that can move when the rewards do.",
    ),
    Heading(
        "optimality",
        "Optimal values",
        "bellman-contraction bellman-optimality value-bound bellman-monotone",
        "With a maximum over actions the system is no longer linear. Two properties of the Bellman "
        "operator make up for that: it contracts distances, and it keeps order.",
    ),
    Heading(
        "planning",
        "Planning in a known model",
        "bellman-residual greedy-loss value-iteration stopping-rule policy-improvement "
        "policy-iteration approximate-policy-iteration horizon-truncation",
        "An algorithm stops with values that are only close to optimal. We first ask what is lost "
        "by acting on such values, and then how many steps value iteration and policy iteration "
        "take to reach them.",
    ),
    Heading(
        "comparing",
        "Comparing policies",
        "occupancy-measure performance-difference",
        "From a given start, only the states that a policy visits matter. Weighting by those "
        "visits gives identities, where a norm gives only bounds for the worst state.",
    ),
    Heading(
        "returns",
        "Returns and occupancies",
        "expected-return n-step-equation telescoping-errors occupancy-identity reward-shaping "
        "linear-programme",
        "A value is also a mean over trajectories. In $\\mathbb{E}_\\pi$ the action $a_t$ is drawn "
        "from $\\pi(\\cdot \\mid s_t)$, and the state $s_{t+1}$ from $P(\\cdot \\mid s_t, a_t)$. "
        "The occupancy $d^\\pi_\\mu$ is $(1 - \\gamma)$ times the discounted sum of the laws of "
        "all steps, when $s_0$ is drawn from $\\mu$. The matrix $\\operatorname{spread}_{S, A}$ "
        "makes a function of the state into one of the pair, which ignores the action.",
    ),
    Heading(
        "stages",
        "A finite horizon",
        "backward-induction finite-value-bound value-difference finite-horizon-simulation "
        "optimism behaviour-cloning",
        "Now an episode has the stages $h = 1, \\dots, H$, each with its own $P_h$, $r_h$ and "
        "$\\pi_h$, and there is no discount. The values at stage $H + 1$ are 0, and "
        "$Q^\\pi_h = r_h + P_h V^\\pi_{h+1}$. Induction from the last stage does the work of the "
        "contraction, and $H$ takes the place of $1/(1 - \\gamma)$. The matrix "
        "$P^\\pi_{h \\to k}$ holds the chances of the pair at stage $k$, from each pair at "
        "stage $h$.",
    ),
    Heading(
        "estimated",
        "Planning in an estimated model",
        "reward-perturbation simulation-lemma model-error optimal-q-error greedy-suboptimality",
        "Now the model is wrong, and we plan in it as if it were right. An error in the rewards "
        "costs one factor of the horizon, and an error in the transitions two. Nothing is random "
        "yet: these results hold for any estimate, however it was made.",
    ),
    Heading(
        "concentration",
        "Concentration",
        "hoeffding-lemma hoeffding union-bound hoeffding-sample-size l1-concentration weissman-l1 "
        "bernstein azuma-hoeffding",
        "How close is an average to its mean? We bound its tails through its moment generating "
        "function, and turn the bounds into confidence intervals with explicit constants.",
    ),
    Heading(
        "sampling",
        "Planning from samples",
        "model-concentration evaluation-error optimal-q-hoeffding variance-lemma minimax-q-error",
        "The proofs here share one plan. Find a likely event on which the estimated model is "
        "accurate; on that event, apply a bound that holds for any model.",
    ),
    Heading(
        "fitted",
        "Fitted Q-iteration",
        "error-recursion iterate-bound fqi-limit sampling-error fqi-total-error",
        "Fitted Q-iteration is value iteration in which each backup is inexact for two reasons: "
        "it uses sampled transitions, and its result is fitted within a class of functions. The "
        "contraction forgets old errors, so that they add up to at most one horizon's worth.",
    ),
    Heading(
        "exploration",
        "Exploration",
        "ucb-regret",
        "Without a generative model, the learner pays for the samples that it chooses. The "
        "simplest case is a bandit, which has a single state. Here $A$ is the set of arms, "
        r"$\mu$ holds their mean rewards, and $T$ counts the rounds. Arm $a_t$ is played in round "
        r"$t$; before that, arm $a$ has had $n_t(a)$ pulls.",
    ),
)


def family(result: Result) -> str:
    return result.name.partition(".")[0]


def mains(last: Topic) -> set[Result]:
    """Results that are no part of another, and the parts of those that consist of parts alone.

    Among the latter, `x.a-uniform` is a variant of `x.a`.
    """
    results = last.results()
    names = {result.name for result in results}
    return {
        result
        for result in results
        if result.name == family(result)
        or not (family(result) in names or "-" in result.name.partition(".")[2])
    }


def needed_by(wanted: Sequence[Result], last: Topic) -> list[Result]:
    """The results and all that their proofs cite, in the library's order."""
    needed: set[object] = set(wanted)
    for lemma in reversed(last.lemmas):
        if lemma in needed:
            needed.update(lemma.cites)
    return [result for result in last.results() if result in needed]


def _headings(last: Topic) -> dict[str, Heading]:
    found = {name: heading for heading in HEADINGS for name in heading.families.split()}
    for number, topic in enumerate(last.topics):
        heading = Heading(f"topic-{number}", topic.title, "")
        for lemma in topic.own:
            if lemma.headline:
                found.setdefault(family(lemma), heading)
    return found


def arranged(results: Sequence[Result], last: Topic) -> dict[Heading, list[Result]]:
    """Each family together: what its main results need, those, and then its other parts.

    A part that cites something from further on follows that instead.
    """
    headings, main = _headings(last), mains(last)
    order = list(headings)
    leading = set(main)
    for result in reversed(last.results()):
        if result in leading:
            leading.update(each for each in result.cites if family(each) == family(result))
    keys: dict[object, tuple[int, int]] = {}
    for lemma in last.lemmas:
        own = order.index(family(lemma)) if lemma.headline else -1
        after = [keys[cited] for cited in lemma.cites if cited in keys]
        after = [key if key[0] == own else (key[0], 2) for key in after]
        keys[lemma] = max([(own, int(lemma not in leading)), *after])
    sections: dict[Heading, list[Result]] = {}
    for result in sorted(results, key=keys.__getitem__):
        sections.setdefault(headings[order[keys[result][0]]], []).append(result)
    return sections
