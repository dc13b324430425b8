"""Sphinx settings. ``tools/site.py`` gathers the sources."""

from importlib.resources import files

from bioenergy_utils.course.address import repository

project = html_title = "Machine learning for bioenergy"
copyright = "2027, the bioenergy-utils contributors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.mathjax"]

nb_execution_mode = "off"
# The scoreboard reads a JSON output that stands beside each ledger summary; pages show its HTML.
suppress_warnings = ["mystnb.unknown_mime_type"]
myst_enable_extensions = ["dollarmath", "amsmath"]
myst_update_mathjax = False  # it would write settings for MathJax 3
myst_heading_anchors = 3
myst_dmath_double_inline = True

default_role = "literal"
autodoc_default_options = {
    "members": True,
    "exclude-members": "set_fit_request, set_predict_request, set_score_request",
}
autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = False
strip_signature_backslash = True  # keeps the underscore that ends a fitted attribute
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_theme_options = {"top_of_page_buttons": []}
html_copy_source = False
html_context = {"repository": repository()}
html_js_files = ["explorers.js"]
templates_path = ["_templates"]
html_css_files = ["course.css"]
# MathJax is served from the site itself, so that no page makes an outside request.
html_static_path = ["_static", str(files("jupyter_server_mathjax") / "static")]
mathjax_path = "MathJax.js?config=TeX-AMS-MML_HTMLorMML-full"
mathjax2_config = {
    "messageStyle": "none",
    "showMathMenu": False,
    "HTML-CSS": {"availableFonts": [], "webFont": "STIX-Web", "imageFont": None},
}
