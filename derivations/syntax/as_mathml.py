"""LaTeX as MathML."""

import html
import re
from xml.etree import ElementTree

_BRACKETS = "()[]{}|‖⟨⟩⌈⌉⌊⌋"
_OPERATORS = ("max", "min", "sup", "inf", "lim", "lim\N{SIX-PER-EM SPACE}sup", "log", "exp", "Pr")


def _adjust(element: ElementTree.Element, following: ElementTree.Element | None) -> None:
    """Space and size a piece as TeX would, where a browser would not."""
    if element.tag == "mo" and element.text in tuple(_BRACKETS):
        sized = "fence" in element.attrib and element.get("stretchy") == "true"
        stretches = sized or "minsize" in element.attrib
        element.attrib |= {"stretchy": str(stretches).lower(), "lspace": "0", "rspace": "0"}
    if element.text in (":", "/", "."):
        space = "0.28em" if element.text == ":" else "0"
        element.tag, element.attrib = "mo", {"lspace": space, "rspace": space, "stretchy": "false"}
    is_name = element.tag == "mo" and len(element.text or "") > 1 and (element.text or "").isalpha()
    if is_name or (element.tag in ("mi", "mo") and element.text in _OPERATORS):
        bare = following is None or "".join(following.itertext())[:1] in ("", "(")
        element.tag = "mo"
        element.attrib |= {"lspace": "0.12em", "rspace": "0" if bare else "0.17em"}


def _adjust_scripts(element: ElementTree.Element) -> None:
    """A prime is raised already, and a browser sets a superscript into a leaning letter."""
    if element.tag == "msup" and element[1].text == "′":
        element.tag, element[1].attrib = "mrow", {"lspace": "0.05em", "rspace": "0"}
        element[1].tag = "mo"
    elif element.tag == "msubsup" and element[0].text in tuple("PTVW"):
        script = ElementTree.Element("mrow")
        script.extend([ElementTree.Element("mspace", width="0.25em"), element[2]])
        element[2] = script


def mathml(source: str, *, display: bool = False) -> str:
    from latex2mathml.converter import convert_to_element

    source = source.replace(r"\mathbf{1}", "𝟏").replace(
        r"\mathbf{0}", "𝟎"
    )  # mathvariant is ignored
    source = source.replace("{aligned}", "{align*}")  # the converter knows only this name
    source = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", source)  # nor does it know this
    root = convert_to_element(source, display="block" if display else "inline")
    root.attrib = {"displaystyle": "true"} if display else {}
    for element in root.iter():  # its text holds entities, and unescaped signs such as <
        element.text = element.text and html.unescape(element.text)
    for parent in list(root.iter()):
        _adjust_scripts(parent)
        for element, following in zip(parent, [*parent[1:], None], strict=False):
            _adjust(element, following)
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)
