"""From the text of a proof to its argument, on the front end that reads documents.

text ─▶ pieces ─▶ whole links ─▶ lines, in the problem's letters ─▶ steps and moves
"""
