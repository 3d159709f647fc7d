"""One HTML page with the scores and the pictures. It needs no other file, and has no script."""

import base64
from collections.abc import Mapping, Sequence
from html import escape

from lwsw_ros.evaluation.plots import joint_picture, overview_picture
from lwsw_ros.evaluation.runs import Outcome
from lwsw_ros.evaluation.summary import score_table

_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #222; background: #fff; margin: 2rem auto;
       max-width: 70rem; padding: 0 1rem; overflow-wrap: anywhere }
img { width: 100% }
table { border-collapse: collapse; display: block; overflow-x: auto; white-space: nowrap;
        font-variant-numeric: tabular-nums }
th, td { padding: .25rem .9rem; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
dl { display: grid; grid-template-columns: max-content auto; gap: .1rem 1rem }
dt, .help { color: #595959 } dd { margin: 0 }
.warning { background: #fff4e0; border-left: 4px solid #d55e00; padding: .4rem .8rem }
h3 { margin-bottom: 0 }
"""
_SCORES = (
    "Errors are in the torque's own unit. Spread is the torque's standard deviation, and nMSE is "
    "(error / spread)²: 0 is perfect, and 1 no better than a constant. If the model knows how "
    "wrong it is, about 95% of its errors lie within two of its standard deviations."
)
_JOINTS = (
    "The residual is measured minus predicted. Each regime has a colour: for the default model, "
    "blue is free motion and orange is contact. Long recordings are thinned for drawing: to look "
    "closer, run lwsw eval with --start and --end."
)


def _image(png: bytes, description: str) -> str:
    data = base64.b64encode(png).decode()
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{data}">'


def _row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def render_report(
    title: str, outcome: Outcome, facts: Mapping[str, str], warnings: Sequence[str]
) -> str:
    header, *rows = score_table(outcome)
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
        f"<h1>{escape(title)}</h1><dl>",
        *(f"<dt>{escape(name)}</dt><dd>{escape(text)}</dd>" for name, text in facts.items()),
        "</dl>",
        *(f'<p class="warning">{escape(warning)}</p>' for warning in warnings),
        f"<h2>Scores</h2><p>{escape(outcome.method)}</p><table>{_row(header, 'th')}",
        *(_row(row, "td") for row in rows),
        f'</table><p class="help">{_SCORES}</p><h2>Trust and learning</h2>',
        _image(overview_picture(outcome), "Trust against time, and the learning curve"),
        f'<h2>Joints</h2><p class="help">{_JOINTS}</p>',
    ]
    for index, score in enumerate(outcome.scores):
        description = f"{score.joint}: measured and predicted torque, residual and regime"
        parts += [
            f"<h3>{escape(score.joint)}</h3>",
            _image(joint_picture(outcome, index), description),
        ]
    return "\n".join([*parts, "</body></html>\n"])
