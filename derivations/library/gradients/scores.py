"""A score has mean zero, and what follows for the derivative of a value."""

from ...symbols import P, Pi, Q, V, Var, a, eq, forall, gamma, pi, s, sum_over
from ...tactics import Proof, Weight, calc, have, when
from ...terms import Term, mdp
from ...theories.gradients import CENTRED_ROWS
from ..policy_evaluation import bellman_equation, resolvent
from ..support.bellman import inverses
from ..support.bellman.inverses import push_through, state_system
from ..support.linear_algebra.matrices import inverse_cancels
from ..topic import ProverTopic

topic = ProverTopic("Scores", after=inverses.topic)
score, f, g = Var("score", pi.sort), Var("f", Q.sort), Var("g", Q.sort)

mean_score = topic.fact(
    "mean-score",
    "the probabilities of the actions add up to 1, whatever the parameter",
    forall(s, eq(sum_over(a, pi(s, a) * score(s, a)), 0)),
    [CENTRED_ROWS(score, pi)],
    use=when(CENTRED_ROWS(score, pi), cost=0),
    counts_as=Weight.EVIDENT,
)


def action_values(rewards: Term) -> Term:
    return mdp.Q_VALUE(P, rewards, gamma, pi)


def state_values(rewards: Term) -> Term:
    return mdp.V_VALUE(P, rewards, gamma, pi)


_later, _on_states = action_values(gamma * (P @ V)), state_system(pi) ** -1


@topic.supporting(
    "paid-on-arrival",
    "unrolling the recursion",
    eq(V + Pi() @ _later, _on_states @ V),
)
def unrolled() -> Proof:
    yield (
        calc(V + Pi() @ _later)
        .eq(V + gamma * (Pi() @ (resolvent @ (P @ V))))
        .eq(V + gamma * (_on_states @ (Pi() @ (P @ V))), by=push_through)
        .eq(_on_states @ V, by=inverse_cancels)
    )


_shifted = action_values(gamma * (P @ (Pi() @ f)))
delayed = topic.fact(
    "paid-a-step-later",
    unrolled.title,
    eq(_shifted, action_values(f) - f) & eq(Pi() @ _shifted, state_values(f) - Pi() @ f),
    steps=lambda: [
        same := calc(_shifted)
        .eq(gamma * (resolvent @ (P @ (Pi() @ f))))
        .eq(resolvent @ f - f, by=inverse_cancels),
        calc(Pi() @ _shifted).eq(Pi() @ (resolvent @ f - f), by=same),
    ],
    use=when(_shifted, cost=0),
)
same_means = topic.fact(
    "same-mean-rewards",
    "only the mean reward in each state counts",
    eq(state_values(f), state_values(g)) & eq(action_values(f) - f, action_values(g) - g),
    [eq(Pi() @ f, Pi() @ g)],
    steps=lambda: [
        states := calc(state_values(f))
        .eq(_on_states @ (Pi() @ f), by=push_through)
        .eq(_on_states @ (Pi() @ g))
        .eq(state_values(g), by=push_through),
        have(
            eq(action_values(f) - f, action_values(g) - g),
            by=[states, bellman_equation(r=f), bellman_equation(r=g)],
        ),
    ],
    use=[when(value(g), _shifted, cost=0) for value in (state_values, action_values)],
)
