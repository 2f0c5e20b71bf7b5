"""The words that name a form of argument. `documents/cues.py` has those that say whether a formula
is supposed, named, wanted or concluded."""

import re
from typing import Literal

from ....documents.cues import words

Form = Literal[
    "induction", "base", "hypothesis", "denial", "absurd", "case", "otherwise", "joined", "wlog",
    "symmetry", "likewise", "limit", "reversal", "choice", "monotony",
]  # fmt: skip

_SUPPOSE = r"(?:suppos|assum)(?:e|ing)"
_ENGLISH: dict[Form, str] = {
    "induction": r"induct\w+",
    "base": r"base(?! (?:of|\$))|basis|induction (?:start|anchor)"
    r"|(?:holds|true|trivial\w*|clear|obvious|immediate)(?: \w+)? (?:for|at|when)(?= §)",
    "hypothesis": r"induct\w+ (?:step|hypothesis|assumption|case)|I\.?H\.?|step(?=:)"
    rf"|{_SUPPOSE}[^§.]{{0,120}} (?:holds?|true|valid|proved|shown|claim|result|bound)"
    " (?:for|at|up to)",
    "denial": rf"{_SUPPOSE},? (?:\w+,? ){{0,7}}(?:not|otherwise|contrary|false|fails|opposite)"
    "|if not",
    "absurd": r"(?<!for )(?<!by )(?<!of )(?<!for a )(?<!ds a )(?<!rd a )contradict\w+|absurd\w*"
    r"|impossible|cannot (?:be|hold|happen)",
    "case": r"(?<!base )(?<!this )(?<!that )(?<!which )(?<!worst )(?<!ive )(?<!ion )(?<!her )case"
    r"|if instead|conversely",
    "otherwise": r"(?<!suppose )(?<!assume )otherwise|else|(?:other|opposite|remaining) case",
    "joined": r"(?:in|combining|together) (?:the )?(?:both|either|all|each|every|any|two|three)"
    r"(?: \w+)? cases?|(?:combining|together) the cases|either way",
    "wlog": r"w\.?l\.?o\.?g\.?|without (?:any )?loss|by symmetry,? (?:we (?:may|can) )?"
    r"(?:assume|suppose)",
    "symmetry": r"symmetr\w+|swap\w*|(?:ex|inter)chang\w+|switch\w+|roles?|vice versa",
    "likewise": r"similar\w*|likewise|analog\w+|identical\w*"
    r"|same (?:\w+ )?(?:argument|way|reasoning|steps|holds|bound)",
    "limit": r"limits?|tends?|converg\w+|vanish\w+|go(?:es)? to (?:\$|zero)|to infinity"
    r"|squeez\w+",
    "reversal": r"equivalent\w*|iff|if and only if|suffic\w+|enough|same as|revers[ei]\w*"
    r"|reduces to|amounts to|backwards?",
    "choice": r"attain\w*|achiev\w+|maximi[sz]\w+|minimi[sz]\w+|argmax|greedy|cho(?:ose|sen)|pick"
    r"|exists?|some|such that|largest|there (?:is|are)"
    r"|(?:let|where|at which) [^§]{0,120} (?:be|is)",
    "monotony": r"(?:in|de)creas\w+|monoton\w+|worst|extreme",
}
# Stems in Russian, German, French, Spanish, Portuguese, Italian and Chinese.
_ELSEWHERE: dict[Form, str] = {
    "induction": "индукц|indukti|récurrence|inducci|indução|induzion|归纳",
    "base": r"\bбаз[аи]|induktionsanfang|initialisation|caso base",
    "hypothesis": "шаг индукции|переход:|induktions(?:schritt|vor|ann)|hérédité|paso induct"
    "|归纳假设",
    "absurd": "противоречи|widerspr|contradicci|contradiç|assurdo|矛盾",
    "case": r"случай|\bfall\b|\bcas\b|\bcaso\b(?! base)|情况",
    "wlog": "ограничения общности|умаляя общности|b\\. ?d\\. ?a"
    "|perte de généralité|de generalida|不妨",
    "symmetry": "симметри|symétri|simetr|simmetr|对称",
    "likewise": "аналогичн|de même|análog|同理",
    "limit": "предел|grenzwert|l[ií]mite|极限",
    "reversal": "равносильн|эквивалентн|достаточно|äquivalent|équivalent|suffit|basta|等价",
}
FORMS = {
    form: re.compile("|".join(filter(None, [words(english).pattern, _ELSEWHERE.get(form)])), re.I)
    for form, english in _ENGLISH.items()
}
FOR_EVERY_COUNT = re.compile(r"for (?:all|every) \$[a-z]\$")
# A supposition in words alone is one of which no counterexample takes account.
NARROWS = words(
    rf"{_SUPPOSE}(?!.{{0,200}}(?:hypothes|assumption|given|premise|fixed point))|cases?|wlog"
    r"|without loss|otherwise|positive|negative|(?:large|small) enough|sufficiently"
    r"|deterministic (?:\w+ )?(?:mdp|transitions?|dynamics|environment)"
)
# "Let V* be the fixed point of T^π" gives a standard symbol a meaning that no formula shows.
REDEFINES = re.compile(
    r"(?i)\b(?:let|denote|call|suppose|assume|where)\b[^§.]{0,40}\$(?:[VQ]\^\*|\\pi[^$(]{0,4})\$"
    r"(?: and \$[^$]*\$)? (?:be|is|are|denotes?)\b(?![^§.]{0,40}(?:greedy|any|arbitrary))"
)
REASON = words(r"since|because|as|where|using|used?|uses|by|from|recall(?:ing)?|due|indeed")
PROVISO = re.compile(r"[ ,(]*(?:if|for(?: all| every| any)?|when(?:ever)?|where|with|provided) *")
PLUGS = words(r"plug\w*|substitut\w+|insert\w*|set|setting|put|putting|take|taking")
CONCLUDES = words(r"then|so|hence|thus|therefore|gives?|get|have|obtain|yields?|follows")
ANNOUNCES = words(
    r"claim|theorem|lemma|proposition|statement|problem|exercise|question|task|goal|wts|rtp|prove"
)
HAS_SHOWN = words(r"prove[dns]|show[ns]|showed|claimed|establishe[ds]|(?:is|was) (?:what|exactly)")
REWRITES = words(
    r"equivalent\w*|iff|only if|same as|i\.e|that is|becomes|reads|means|simplif\w+|reduces|amounts"
    r"|\w{3,}ing"
)
LEADS_ON = re.compile(r"\s*(?:gives|implies|yields|means)\b")
# What may stand around a claim in running text. Other words, as in "γ = 1 would", speak of it.
BEFORE_A_CLAIM = re.compile(
    r"(?i)(?:^|[,:;)]|\b(?:and|but|also|now|clearly|obviously|as|have|has|know|see|means|first|next"
    r"|finally|moreover|further(?:more)?|similarly|likewise|indeed|trivially|again|is|are|reads"
    r"|cases|way|says?|note|observe|notice|satisfies|inequality|identity|bound|fact"
    r"|i\.e\.?|\w{3,}ing \w+(?: \w+)?))(?: that)?\s*$"
)
AFTER_A_CLAIM = re.compile(
    r"(?i)[\s)]*(?:$|[,.;§($]|(?:and|but|so|hence|thus|therefore|then|for|by|since|because|as|from"
    r"|where|which|with|when|whenever|if|iff|using|due|via|after|at|in|on|to|we|it|the|this|that"
    r"|holds?|follows?|gives?|giving|implies|yields?|shows?|means|i\.e|too|also|again|trivially"
    r"|clearly|always|\w+wise|qed|(?:is|are) (?:true|clear|obvious|immediate))\b)"
)
UNREAL = words(
    r"would|could|might|were|had|example|instance|e\.g|aside|remark|practice|typically|usually|often"
    r"|sometimes|sanity|compare|contrast|unlike|instead|rather|either|neither|nor|impossible|absurd"
    r"|excluded|thought|not|cannot|never|or(?!,? equivalently|,? in other words| more| equal)"
)
# After these, an equation may be a condition on its symbols: "the solution of V = TV".
CONDITION = re.compile(
    r"(?i)\b(?:(?:solutions?|roots?|zeros?) (?:of|to)|solves?|equality|tight|sharp|derivative"
    r"|stationary|critical|characteri[sz]\w+|fixed.points?)\b(?!.{0,200}\b(?:so|hence|thus|therefore)\b)"
)
# Reasons with which a proof in words may do what its formulas do not show.
NAMED_IDEAS = words(
    r"(?:triangle|contract|monoton|geometric|jensen|induct|convex|stochastic|averag|expectation"
    r"|linear|fixed.point|greed|iterat[ei](?!on)|telescop|cancel|subtract|part|lemma|theorem"
    r"|sum to|squeez|limit|logs|logarithm|tak\w+ (?:the )?(?:norm|max))\w*"
)
MAKES_A_MOVE = words(
    r"\w{2,}ing|by|since|because|from|with|claim\w*|result|statement|lemma|theorem|bound|inequality"
    r"|follows?|proves?|proof|gives?|yields?|get|obtain|take|apply|use|divide|multiply|add|subtract"
    r"|sum|move|solve|rearrange|combine|substitute|plug|insert|cancel|collect|simplify|expand|factor"
    r"|iterate|repeat|unroll|swap|let|set|put|invert|square|exponentiate|max\w*|sup\w*|norms?|limit"
    r"|logs?|symmetr\w+|similar\w*|likewise|same|arbitrary|all|every|any|each|both|rest|remain\w*"
    r"|algebra\w*|equivalent\w*|impl\w+|suffices|enough|finish\w*|complet\w+|trivial\w*|other"
)
_ENGLISH_WORDS = words(
    r"the|and|of|is|we|for|that|to|then|by|with|this|be|are|it|let|suppose|any|hence|thus|therefore"
    r"|since|have|get|if|case|now|gives|which|from|all|clearly|obviously|but|assume|claim|proof"
)


def is_english(prose: str) -> bool:
    """A proof has few words, so that a handful must tell."""
    spoken = re.findall(r"[^\W\d_]{2,}", prose)
    foreign = any(not word.isascii() for word in spoken) or len(spoken) > 5
    return not foreign or 8 * len(_ENGLISH_WORDS.findall(prose)) >= len(spoken)
