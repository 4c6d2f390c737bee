"""The HTML templates, in which every value is escaped."""

import jinja2

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("coursebook"), autoescape=True)
