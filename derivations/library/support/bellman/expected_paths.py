"""What the prover needs of means over the trajectory of a discounted MDP, and of occupancies."""

from ....symbols import (
    SA,
    A_pi,
    I,
    P,
    P_pi,
    Pi,
    Q_pi,
    S,
    V,
    V_pi,
    Var,
    a,
    distribution,
    eq,
    gamma,
    identity,
    log,
    ones,
    pi,
    pi_prime,
    r,
    s,
    s_prime,
    stochastic,
)
from ....tactics import Proof, Proposals, Weight, calc, for_any, have, induct, when
from ....terms import Term, mdp, ops
from ....theories.trajectories import OCCUPANCY, STATE_OCCUPANCY, spread
from ... import occupancy, planning
from ...policy_evaluation import resolvent
from ...topic import ProverTopic
from ..linear_algebra.matrices import inverse_cancels
from ..variables import j
from . import inverses
from .action_maxima import ignores_action

topic = ProverTopic("Means over trajectories", after=inverses.topic)
_x, _f, mu = Var("x", SA), Var("f", r.sort), occupancy.mu
_IGNORES = "a function of the state ignores the action"

topic.fact(
    "spread-stochastic",
    _IGNORES,
    stochastic(spread),
    steps=lambda: for_any([_x, s], have(spread(_x, s) >= 0)),
    backward=True,
    counts_as=Weight.EVIDENT,
)
_ignored = ignores_action(V=identity(S)(s_prime))
spread_is_ignored = topic.fact(
    "spread-is-ignored",
    _IGNORES,
    eq(Pi() @ spread, identity(S)),
    steps=lambda: for_any(
        [s, s_prime], have(eq(*(side(s) for side in _ignored.parts[1].args)), by=_ignored)
    ),
    use=when(Pi(), spread, cost=0),
    routine=True,
)
topic.corollary(
    "state-value-is-ignored",
    ignores_action.claim,
    by=ignores_action,
    use=when(ignores_action.claim.args[0], cost=0),
)
advantage_spread = topic.fact(
    "advantage-by-vectors",
    "the definition of the advantage",
    eq(A_pi(), Q_pi() - spread @ V_pi()),
    use=when(A_pi(), spread, cost=0),
)
telescopes = topic.fact(
    "discounted-telescope",
    "the sum telescopes",
    eq(resolvent @ (spread @ V), spread @ V + gamma * (resolvent @ (P @ V))),
    steps=lambda: (
        calc(resolvent @ (spread @ V))
        .eq(spread @ V + gamma * (resolvent @ (P_pi() @ (spread @ V))), by=inverse_cancels)
        .eq(spread @ V + gamma * (resolvent @ (P @ V)), by=spread_is_ignored)
    ),
    use=when(resolvent, spread @ V, cost=0),
)


def _own_values(P: Term, r: Term, gamma: Term, pi: Term) -> Proposals:
    yield {"f": mdp.Q_VALUE(P, r, gamma, pi)}


_on_pairs, _on_states = P_pi() ** j, (Pi() @ P) ** j
_same_steps = eq(Pi() @ (_on_pairs @ _f), _on_states @ (Pi() @ _f))
_pushed = topic.fact(
    "powers-push-through",
    inverses.push_through.title,
    _same_steps,
    [j >= 0],
    induction_on=j,
    use=when(_on_pairs @ _f, _on_states, cost=0),
)
_visits = eq(Pi() @ _on_pairs @ spread, _on_states)
topic.corollary(
    "state-chain",
    _visits,
    [j >= 0],
    by=[_pushed, induct(j, _visits, base=spread_is_ignored, by="a step more")],
    use=when(_on_pairs, _on_states, cost=0),
)
action_follows = topic.fact(
    "action-follows-state",
    "the action is drawn from the policy",
    eq(Pi() @ (_on_pairs @ (spread @ (Pi() @ _f))), Pi() @ (_on_pairs @ _f)),
    [j >= 0],
    by=[_pushed, _pushed(f=spread @ (Pi() @ _f)), spread_is_ignored],
    use=[
        when(_on_pairs @ (spread @ (Pi() @ _f)), cost=0),
        when(_on_pairs @ (spread @ V), mdp.Q_VALUE(P, r, gamma, pi), cost=0, propose=_own_values),
    ],
)
_unit, _pair = identity(S)(s), I(s, a)
topic.fact(
    "indicator-range",
    "an indicator is 0 or 1",
    (_unit >= 0) & (_unit <= 1),
    steps=lambda: for_any([s_prime], have((_unit(s_prime) >= 0) & (_unit(s_prime) <= 1))),
    use=when(spread @ _unit, cost=0),
    routine=True,
)
_choice = eq(Pi() @ (_on_pairs @ _pair), pi(s, a) * (Pi() @ (_on_pairs @ (spread @ _unit))))
topic.corollary(
    "pair-follows-state",
    _choice,
    [j >= 0],
    by=[
        action_follows,
        for_any(
            [s_prime],
            have(
                eq(*(x(s_prime) for x in action_follows(f=_pair).parts[1].args)),
                by=action_follows(f=_pair),
            ),
        ),
    ],
    use=when(_on_pairs @ _pair, spread @ _unit, cost=0),
)
_summed = Pi() @ (resolvent @ _f)
topic.corollary(
    "actions-follow-states",
    eq(Pi() @ (resolvent @ (spread @ (Pi() @ _f))), _summed),
    by=[
        action_follows,
        calc(Pi() @ (resolvent @ (spread @ (Pi() @ _f))))
        .eq(
            inverses.state_system(pi) ** -1 @ (Pi() @ (spread @ (Pi() @ _f))),
            by=inverses.push_through,
        )
        .eq(inverses.state_system(pi) ** -1 @ (Pi() @ _f), by=spread_is_ignored)
        .eq(_summed, by=inverses.push_through),
    ],
    use=when(resolvent @ (spread @ (Pi() @ _f)), cost=0),
)
_advantages = mdp.V_VALUE(P, A_pi(), gamma, pi_prime)
topic.corollary(
    "return-of-advantages",
    eq(_advantages, V_pi(pi_prime) - V_pi()),
    by=occupancy.state_difference,
    use=[
        when(_advantages, cost=0),
        when(mdp.V_VALUE(P, spread @ (Pi(pi_prime) @ A_pi()), gamma, pi_prime), cost=0),
    ],
)
_level = Var("x")
topic.corollary(
    "enough-steps",
    gamma**j * _level <= 1,
    [_level > 0, j >= log(_level) / (1 - gamma), j >= 0],
    by=planning.decayed(k=j, b=_level, epsilon=1),
    use=when(_on_pairs, log(_level), cost=0),
    positive=True,
)

d, d_states = OCCUPANCY(P, gamma, pi, mu), STATE_OCCUPANCY(P, gamma, pi, mu)
_starts = [distribution(mu)]
_written_out = {"d": d}
is_distribution = topic.corollary(
    "visits-are-a-distribution",
    distribution(d),
    _starts,
    by=occupancy.occupancy(**_written_out),
    use=when(d, cost=0),
    backward=True,
)
_arriving = ops.ADD((1 - gamma) * mu, gamma * (d @ P))
flows = topic.corollary(
    "visits-flow",
    eq(d_states, _arriving) & (d_states >= (1 - gamma) * mu),
    _starts,
    by=[
        occupancy.flow,
        for_any(
            [s],
            have(
                eq(d_states(s), _arriving(s)) & (d_states(s) >= (1 - gamma) * mu(s)),
                by=occupancy.flow(**_written_out),
            ),
        ),
    ],
    use=when(d_states, cost=0),
)
topic.fact(
    "state-visits-are-a-distribution",
    is_distribution.title,
    distribution(d_states),
    _starts,
    by=[have(d_states >= 0, by=flows), have(eq(d @ ones(SA), 1), by=is_distribution)],
    use=when(d_states, cost=0),
    backward=True,
)
_OCCUPANCY = "the definition of the occupancy"
_return = mdp.V_VALUE(P, _f, gamma, pi)
topic.fact(
    "mean-under-visits",
    _OCCUPANCY,
    eq(d @ _f, (1 - gamma) * (mu @ _return)),
    use=[when(d @ _f, cost=0), when(d, _return, cost=1)],
)
topic.fact(
    "mean-under-state-visits",
    _OCCUPANCY,
    eq(d_states @ V, d @ (spread @ V)),
    use=when(d_states @ V, cost=0),
)
topic.fact(
    "visits-by-inverse",
    _OCCUPANCY,
    eq(d_states(s), (1 - gamma) * (mu @ (Pi() @ (resolvent @ spread)))(s)),
    use=when(d_states(s), resolvent, cost=0),
)


@topic.supporting(
    "visits-follow-policy",
    "the action is drawn from the policy",
    eq(d, d_states @ Pi()),
    use=when(d, d_states, cost=0),
)
def _follows() -> Proof:
    visits = Pi() @ resolvent
    yield (
        same := calc(visits @ spread @ Pi())
        .eq(inverses.state_system(pi) ** -1 @ Pi() @ spread @ Pi(), by=inverses.push_through)
        .eq(inverses.state_system(pi) ** -1 @ Pi(), by=spread_is_ignored)
        .eq(visits, by=inverses.push_through)
    )
    unit = I(_x)
    entry = (
        calc(d(_x))
        .eq((1 - gamma) * (mu @ (visits @ unit)))
        .eq((1 - gamma) * (mu @ (visits @ spread @ Pi() @ unit)), by=same)
        .eq((d_states @ Pi())(_x))
    )
    yield for_any([_x], entry)
