"""The words that an answer may have. One that is not here sends the answer to a person.

Add a word to `NEUTRAL` only if no sentence of neutral words can use it to change, deny or
redirect a formula. That rules out "per", "each", "total", "over", "less", "no" and "order".
"""

COUNTS = "samples?|observations?|trials?|iterations?|steps?|episodes?|rounds?|draws?|data|rollouts?"
UNITS = f"{COUNTS}|trajectories|transitions|sweeps|updates|queries|calls|points|pulls|flips|tosses"
MEASURES = (  # what is no count
    "errors?|loss|gap|sub-?optimality|regret|accuracy|precision|tolerance|rate|return|estimate"
    "|probability|confidence|width|radius|interval|distance|deviation"
)
NOUNS = (
    f"{UNITS}|{MEASURES}|number|count|size|complexity|threshold|requirement|condition|answer|result"
    "|solution|formula|expression|values?|bound|horizon|estimation|policy|model|guarantee|quantity"
)
_SOURCES = (
    "hoeffding|chebyshev|bernstein|azuma|markov|chernoff|mcdiarmid|bellman|jensen|holder"
    "|cauchy-schwarz|union|triangle|inequality|equation|lemma|theorem|simulation|contraction"
    "|geometric|series|concentration|definition|lecture|notes|class|hint|algebra"
)
_VERBS = (
    "is|are|be|was|been|being|has|have|equals?|becomes?|gets?|got|obtains?|finds?|gives?|yields?"
    "|needs?|needed|requires?|required|necessary|suffices?|sufficient|enough|takes?|taking|taken"
    "|uses?|using|used|choose|choosing|pick|set|setting|want|must|should|will|can|holds?|means"
    "|follows|implies|shows?|ensures?|guarantees|achieves?|satisfy|satisfies|solve|solving"
    "|rearranging|simplifying|simplifies|substituting|plugging|applying|apply|conclude|think"
    "|run|collect|works?|converges|see"
)
_GRAMMAR = (
    "a|an|the|this|that|these|it|its|we|i|you|our|my|there|which|and|so|thus|hence|therefore|then"
    "|finally|consequently|namely|i.e|equivalently|now|here|also|to|of|in|on|by|at|as|from|for"
    "|with|after|if|iff|when|whenever|where|given|provided|assuming|since|because|such"
)
_ADJECTIVES = (
    "final|new|resulting|desired|effective|optimal|greedy|estimated|empirical|independent|iid|i.i.d"
    "|exactly|precisely|just|simply|about|approximately|approx|roughly|around|clearly|indeed|qed|ans"
)
NEUTRAL = f"{NOUNS}|{_SOURCES}|{_VERBS}|{_GRAMMAR}|{_ADJECTIVES}"

# Alone between two formulas, these may be arithmetic: "2 to the n", "1 in n".
PARTICLES = "a|an|the|to|of|in|on|by|at|from|and"

_MORE, _LESS = "(?:more|greater|larger|bigger|higher) than", "(?:less|fewer|smaller|lower) than"
_NOT = "(?:(?:does|do|will|must|should|can) not|cannot|never|no|not)(?: be)?"
# What stands before a bound, by the sign that it means.
COMPARISONS = {
    r"\le": f"at most|{_NOT} (?:{_MORE}|exceeds?)|{_LESS} or equal to|up to|within"
    "|(?:upper[ -])?bounded (?:above )?by",
    r"\ge": f"at least|{_NOT} {_LESS}|{_MORE} or equal to|(?:lower[ -]bounded|bounded below) by",
    "<": f"{_LESS}|below",
    ">": f"{_MORE}|exceeds?|above",
}
# What a bound is called, and what follows one.
EXTREMES = {
    r"\le": "upper[ -]bound|maximum|largest|worst[ -]case",
    r"\ge": "lower[ -]bound|minimum|smallest",
}
AFTERTHOUGHTS = {r"\le": "at most|or (?:less|fewer)", r"\ge": "at least|or more"}

TRENDS = {
    "growth": "grow(?:s|th)?|increase[sd]?|rises?|go(?:es)? up|scale[sd]? up|more|larger|bigger"
    "|greater|higher|longer|as (?:many|much|large|big|long)",
    "decline": "shrinks?|decrease[sd]?|falls?|drops?|go(?:es)? down|reduce[sd]?|reduction|fewer"
    "|less|smaller|lower|shorter",
}
APPROXIMATE = r"[≈~…]|\.\.|\\(?:sim|[lc]?dots)|approx|about|roughly|around"
NUMERALS = {
    "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "sixteen": 16,
}  # fmt: skip
