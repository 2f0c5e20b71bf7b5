"""A figure as an image inside a URL, so that Markdown and HTML need no other file."""

import base64
import io
from typing import Literal

from ..verdicts.verdict import Printed
from .document import Figure, Words

_STYLES = {"bound": ("black", "--"), "observed": ("#0000b3", "-"), "also": ("#d96d00", "-.")}
_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


def _label(running: Words) -> str:
    return "".join(f"${p.latex}$" if isinstance(p, Printed) else str(p) for p in running)


def image_url(figure: Figure, kind: Literal["svg", "png"]) -> str:
    import matplotlib
    from matplotlib.figure import Figure as Canvas

    settings = {"svg.hashsalt": "derive", "font.family": "serif", "mathtext.fontset": "cm"}
    with matplotlib.rc_context(settings):  # type: ignore[arg-type, unused-ignore]
        canvas = Canvas(figsize=(7.6 if figure.panels[1:] else 5.4, 3), layout="constrained")
        for position, panel in enumerate(figure.panels, start=1):
            axes = canvas.add_subplot(1, len(figure.panels), position)
            for curve in panel.curves:
                colour, dashes = _STYLES[curve.role]
                x, y = zip(*curve.points, strict=True)
                axes.plot(x, y, color=colour, linestyle=dashes, label=curve.name)
            axes.set(xlabel=_label(panel.x_label), ylabel=_label(panel.y_label))
            axes.set_xscale("log" if panel.log_x else "linear")
            axes.set_yscale("log" if panel.log_y else "linear")
            axes.set_ylim(bottom=None if panel.log_y else 0)
            axes.spines[["top", "right"]].set_visible(False)
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
        image = io.BytesIO()
        undated = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
        canvas.savefig(image, format=kind, dpi=110, metadata=undated)
    return f"data:{_TYPES[kind]};base64,{base64.b64encode(image.getvalue()).decode()}"
