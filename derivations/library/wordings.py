"""Hypotheses that a lecturer says in words, as their formulas are long."""

from . import bandits
from .generative_model import sampled_model
from .sampled_backups import sampled_with_rewards

_RULE = (
    r"the first $T$ rounds follow UCB (an arm $a_t$ is played again only once all have been "
    r"tried, and if it maximises $\hat\mu_t(a) + \sqrt{L/(2 n_t(a))}$)"
)
_rewards, _averages, _random_rule = bandits.BANDIT[-3:]
_rule, _covered = bandits.WIDTHS[-2:]

WORDINGS = {
    sampled_model: r"$\hat P$ comes from a generative model with $N$ draws at each pair",
    sampled_with_rewards(): (
        r"$\hat P$ and $\hat r$ come from a generative model with $N$ draws at each pair"
    ),
    _rewards: r"each arm $a$ pays iid rewards $X_i(a)$ in $[0, 1]$ with mean $\mu(a)$",
    _averages: r"$\hat\mu_t(a)$ is the average of the first $n_t(a)$ of them",
    _random_rule: _RULE,
    _rule: _RULE,
    _covered: (
        r"in those rounds each arm that has been tried has $\hat\mu_t(a)$ within "
        r"$\sqrt{L/(2 n_t(a))}$ of $\mu(a)$"
    ),
}
