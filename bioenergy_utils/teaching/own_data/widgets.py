"""The small parts from which the form is built: fields, buttons, pictures and messages."""

import base64
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

LARGEST_UPLOAD_MB = 100
KEEP_SUSPECT = "Keep values that look impossible or calculated"
# The package's messages name arguments. The form has a control for each of these instead.
_ADVICE = {
    r"keep them with allow=\[.*\]": f"tick '{KEEP_SUSPECT}' under 'More choices'",
    r"read that table with basis=\.": "choose its basis under 'Reading options'.",
    r"name the column that tells them apart": "give their column the role of the feedstock's name",
    r"Give it again: ": "The form cannot open it, so use code: ",
}


def field(kind: Any, label: str, **traits: Any) -> Any:
    """Make a labelled widget of the form's usual width."""
    layout = {"width": "520px", "max_width": "98%"}
    return kind(description=label, style={"description_width": "150px"}, layout=layout, **traits)


def button(label: str, kind: Any = widgets.Button, **traits: Any) -> Any:
    """Make a button as wide as its label."""
    return kind(description=label, layout={"width": "max-content"}, **traits)


def tick_box(label: str) -> Any:
    """Make a tick box as wide as its label."""
    layout = {"width": "auto", "margin": "2px 12px 2px 2px"}
    return widgets.Checkbox(description=label, indent=False, layout=layout)


def paragraph(text: str) -> str:
    """Write plain text as a paragraph."""
    look = "line-height: 1.4; margin: 5px 0; overflow-wrap: anywhere"
    return f"<p class='mathjax_ignore' style='{look}'>{escape(text)}</p>"


def note(text: str, width: str = "auto") -> Any:
    """Make a widget of plain text that wraps."""
    return widgets.HTML(paragraph(text), layout={"width": width})


def row(*children: Any) -> Any:
    """Put widgets side by side, and on a second line if the window is narrow."""
    return widgets.Box(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def accordion(pages: Mapping[str, Sequence[Any]]) -> Any:
    """Put each list of widgets under a title that opens it."""
    made = widgets.Accordion([widgets.VBox(page) for page in pages.values()], selected_index=None)
    for index, title in enumerate(pages):
        made.set_title(index, title)
    return made


def folded(title: str, *children: Any) -> Any:
    """Put an optional step under a title that opens it."""
    return accordion({title: children})


def set_visible(widget: Any, visible: object) -> None:
    """Show or hide a widget."""
    widget.layout.display = None if visible else "none"


def picture(figure: Figure, caption: str, alt: str) -> Any:
    """Make a widget of a figure, with its caption and its alternative text."""
    figure.savefig(png := io.BytesIO(), format="png")
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode('ascii')}"
    # The Image widget has no alternative text.
    image = f"<img src='{source}' alt='{escape(alt)}' style='max-width: 100%; height: auto'>"
    return widgets.HTML(image + paragraph(caption))


def for_the_form(lines: Iterable[str]) -> list[str]:
    """Replace advice about arguments with advice about the form's controls."""
    found = list(lines)
    for pattern, words in _ADVICE.items():
        found = [re.sub(pattern, words, line) for line in found]
    return found


def alert(what: str, why: Exception | str = "") -> str:
    """Put an error or a warning in words, since Jupyter would hide it in the log console."""
    text = str(why) if isinstance(why, str | ValueError | OSError) else repr(why)
    look = "border-left: 4px solid #d55e00; padding-left: 8px; line-height: 1.4; margin: 8px 0"
    words = f"<b>{escape(what)}</b> {escape(for_the_form([text])[0])}"
    return f"<p role='alert' class='mathjax_ignore' style='{look}'>{words}</p>"


@contextmanager
def reporting(place: Any, what: str) -> Iterator[None]:
    """Show any error in the HTML widget `place`, after the words `what`."""
    try:
        yield
    except Exception as error:
        place.value = alert(what, error)


def upload_button(
    label: str, take: Callable[[str, bytes], None], refuse: Callable[[str], None], **traits: Any
) -> Any:
    """Make a button that passes a file's name and content to `take`, or a reason to `refuse`."""
    upload = button(label, widgets.FileUpload, **traits)

    def uploaded(_event: object) -> None:
        if files := upload.value:
            # Emptied, or choosing the same file again would go unnoticed.
            upload.set_trait("value", type(files)())
            if isinstance(files, dict):  # ipywidgets 7, which Colab has
                files = [file["metadata"] | file for file in files.values()]
            name, megabytes = files[0]["name"], files[0]["size"] / 1e6
            if megabytes > LARGEST_UPLOAD_MB:
                limit = f"an upload may have at most {LARGEST_UPLOAD_MB} MB"
                refuse(f"{name} has {megabytes:.1f} MB, and {limit}.")
            else:
                take(name, bytes(files[0]["content"]))

    upload.observe(uploaded, "value")
    return upload
