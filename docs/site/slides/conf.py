"""Sphinx settings for the slides. ``tools/slides.py`` gathers the sources."""

from importlib.resources import files

project = "Machine learning for bioenergy"
extensions = ["myst_parser", "sphinx_revealjs"]
myst_enable_extensions = ["dollarmath", "amsmath", "attrs_block"]
myst_dmath_double_inline = True
myst_update_mathjax = False

# reveal.js and MathJax are copied beside the decks, so that the folder opens with no network.
revealjs_static_path = ["_static", str(files("jupyter_server_mathjax") / "static")]
revealjs_style_theme = "white"
revealjs_css_files = ["slides.css"]
revealjs_script_plugins = [{"src": "revealjs/plugin/math/math.js", "name": "RevealMath.MathJax2"}]
mathjax_path = "revealjs/plugin/math/math.js"  # this loads our MathJax, and not one from the web
revealjs_script_conf = {
    "width": 1280,
    "height": 720,
    "hash": True,
    "center": False,
    "slideNumber": "c/t",
    "transition": "none",
    "mathjax2": {
        "mathjax": "_static/MathJax.js",
        "config": "TeX-AMS-MML_HTMLorMML-full",
        "showMathMenu": False,
        "HTML-CSS": {"availableFonts": [], "webFont": "STIX-Web", "imageFont": None},
    },
}
