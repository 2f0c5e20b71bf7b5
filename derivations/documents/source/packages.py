"""What the macros of common packages mean, where a document does not define them itself."""

_FENCES = {
    "del pqty": "( )",
    "sbr bqty": "[ ]",
    "cbr set Set Bqty": r"\{ \}",
    "abs envert vqty absolutevalue": "| |",
    "norm enVert": r"\| \|",
    "intoo": "( )",
    "intcc": "[ ]",
    "intoc": "( ]",
    "intco": "[ )",
    "floor": r"\lfloor \rfloor",
    "ceil": r"\lceil \rceil",
}
_SIGNS = {
    "xlongequal": "=",
    "xrightarrow xlongrightarrow": r"\to",
    "xleftarrow xlongleftarrow": r"\leftarrow",
    "xmapsto": r"\mapsto",
    "xRightarrow xLongrightarrow": r"\implies",
    "xLeftarrow xLongleftarrow": r"\impliedby",
    "xLeftrightarrow xLongleftrightarrow": r"\iff",
}
_BODIES = {
    **{names: r"\left{} #1 \right{}".format(*pair.split()) for names, pair in _FENCES.items()},
    **{names: rf"\overset{{#1}}{{{sign}}}" for names, sign in _SIGNS.items()},
    "thinspace negthinspace negmedspace negthickspace": r"\,",
    "medspace thickspace enspace enskip": r"\;",
    # commath and physics
    "dif dd": r"\mathrm{d}",
    "od dod tod dv": r"\frac{\mathrm{d} #1}{\mathrm{d} #2}",
    "pd dpd tpd pdv": r"\frac{\partial #1}{\partial #2}",
    "grad": r"\nabla",
    "order": r"O\left( #1 \right)",
    "qty": "",
    "qq qqtext": r"\quad\text{ #1 }\quad",
    "vb vectorbold": r"\mathbf{#1}",
    # isomath, bbm and dsfont
    "vectorsym matrixsym tensorsym mathbfit mathbold": r"\boldsymbol{#1}",
    "mathbbm mathbbmss mathds": r"\mathbb",
    # nicefrac, xfrac and physics
    "nicefrac sfrac flatfrac": r"\frac{#1}{#2}",
    # mathtools
    "vdotswithin": r"\vdots\phantom{#1}",
    "shortvdotswithin": r"\vdots\phantom{#1}\\",
    "splitfrac splitdfrac": "#1 #2",
    "smashoperator cramped": "#1",
    "adjustlimits MoveEqLeft": "",
    "Coloneqq": r"\coloneqq",
}
BODIES = {"\\" + name: body for names, body in _BODIES.items() for name in names.split()}
# Here an option in square brackets is the order of a derivative, and no size to pass over.
DERIVATIVES = {name for name, body in BODIES.items() if body.startswith(r"\frac{" + "\\")}
