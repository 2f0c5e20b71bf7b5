"""What a spreadsheet makes of an answer when it opens an export: `1/2` becomes 2 January."""

import re

# In the languages of western and central Europe, Russian, Greek and Turkish: how the names begin.
_MONTH_STARTS = """
    jan feb mar apr may jun jul aug sep oct nov dec  jän mär mrz mai okt dez  fév fev avr jui aoû
    aou déc  ene abr ago set dic  gen mag giu lug ott  out  maa mrt mei  maj des  sty lut kwi cze
    lip sie wrz paź lis gru  led úno bře dub kvě čer čvn čvc srp zář říj pro  tam hel huh tou kes
    hei elo syy lok jou  már ápr máj jún júl sze  ian iun iul noi  oca şub nis haz tem ağu eyl eki
    kas ara  янв фев мар апр май мая июн июл авг сен окт ноя дек  ιαν φεβ μαρ απρ μαϊ μαΐ ιου αυγ
    σεπ οκτ νοε δεκ
"""
_MONTH = rf"(?:{'|'.join(_MONTH_STARTS.split())})[^\W\d_]{{0,8}}"
_GAP = r"(?:[-/., ]{0,3}| de )"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.? ?m\.?)?"
_DAYS = (
    r"\d\d?(?P<a>[/-]|\. ?)\d\d?(?P=a)(?:\d\d|\d{4})\.?",
    r"\d{4}(?P<b>[/-]|\. ?)\d\d?(?P=b)\d\d?\.?",
    r"\d\d\.\d\d\.|0\d[/.-]\d\d",
    rf"\d{{1,4}}{_GAP}{_MONTH}{_GAP}\d{{0,4}}\.?",
    rf"{_MONTH}{_GAP}\d{{1,4}}(?:{_GAP}\d{{2,4}})?\.?",
    r"(?:\d{2,4} ?[年년] ?)?\d\d? ?[月월](?: ?\d\d? ?[日일])?",
)
_DATE = re.compile(
    rf"(?:{'|'.join(_DAYS)})(?:[,T ]{{1,2}}{_CLOCK})?|(?:\d+ days?, )?{_CLOCK}", re.IGNORECASE
)
_ERROR = re.compile(
    r"#+|#[¡¿]?[^\W\d][\w/. ]{0,24}[?!]?"
    r"|(?:err\w*|fehler|fout|fel|fejl|feil|virhe|błąd|chyba|hiba|hata|ошибка|错误|錯誤|エラー|오류)"
    r" ?[:：] ?\d{3}",
    re.IGNORECASE,
)
_SERIAL_DAYS = range(43_831, 51_136)  # how a spreadsheet counts the days of 2020 to 2039


def damage(text: str) -> str:
    """Why the text is not what the student typed; empty if it may well be."""
    text = " ".join(text.split())
    if _DATE.fullmatch(text):
        return "A spreadsheet may have turned a fraction into this date or time."
    if _ERROR.fullmatch(text):
        return "A spreadsheet has replaced the answer by an error."
    return ""


def possible_damage(text: str) -> str:
    """The same for a plain number, which is in doubt only if it is wrong."""
    if re.fullmatch("[0-9]{5}", text) and int(text) in _SERIAL_DAYS:
        return "A spreadsheet may have turned a fraction into a date, and that into this number."
    if re.fullmatch(r"-?(?:\d\.\d+E[-+]\d\d|(?=[\d.]{10})\d+\.\d{4,})", text):
        return "A spreadsheet may have worked out the answer, and rounded it."
    return ""
