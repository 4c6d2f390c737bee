"""Make Jupyter Book's options in _config.yml and _toc.yml mean here what they mean elsewhere."""

import re
from pathlib import Path
from typing import Any

import yaml
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from .. import contents, course, saving
from . import chapters, numbering, prose

TOGGLE = re.compile(rb"{toggle}|toggle::|:class:.*\btoggle")


def hand_over_contents(app: Sphinx, config: Any) -> None:
    """Give Sphinx the pages that `course.pages` lists and no others, for it not to number."""
    root = Path(app.srcdir)
    if Path(config.external_toc_path).name != "_toc.yml":
        raise ExtensionError("The course's contents must be in _toc.yml, so leave out --toc.")
    if not config.external_toc_exclude_missing:
        print("only_build_toc_files is always true here: a page must be in _toc.yml to be built.")
    toc = contents.read(root)
    numbers = {place.file: place.chapter for place in chapters.places(root, toc)}
    for entry in [*contents.walk(toc), toc.get("defaults") or {}]:
        (entry.get("options") or entry).pop("numbered", None)
        if contents.option(entry, "style") or contents.option(entry, "restart_numbering"):
            print("`style` and `restart_numbering` do nothing here: a file's name sets its number.")
        if "title" in entry and (number := numbers.get(entry.get("file", ""))) is not None:
            entry["title"] = f"{number}{config.html_secnumber_suffix}{entry['title']}"
    saving.write(path := root / "_build" / "contents.yml", yaml.safe_dump(toc))
    config.external_toc_path, config.external_toc_exclude_missing = path.as_posix(), True
    config.exclude_patterns = contents.excluding(config.exclude_patterns)


def adjust(app: Sphinx, config: Any) -> None:
    config.nb_execution_mode = "off"  # the pages come to myst-nb with their outputs
    config.suppress_warnings = [*config.suppress_warnings, "mystnb.stderr"]  # execution tells
    config.myst_enable_extensions = sorted({*config.myst_enable_extensions, "substitution"})
    title = prose.as_text(course.title(Path(app.srcdir)))
    config.myst_substitutions = {"book_title": title, **config.myst_substitutions}


def setup(app: Sphinx) -> dict[str, Any]:
    """Jupyter Book forgets the extensions that are asked for, as _config.yml has its own list."""
    root = Path(app.srcdir)
    settings = contents.settings(root)
    sphinx = settings.get("sphinx") or {}
    extra = sphinx.get("extra_extensions") or []
    wanted = [
        *([extra] if isinstance(extra, str) else extra),
        *(sphinx.get("local_extensions") or {}),
    ]
    if (settings.get("launch_buttons") or {}).get("thebe"):
        wanted.append("sphinx_thebe")
    if "intersphinx_mapping" in (sphinx.get("config") or {}):
        wanted.append("sphinx.ext.intersphinx")
    pages = (root / file for file in contents.files(contents.read(root)))
    if any(TOGGLE.search(page.read_bytes()) for page in pages if page.is_file()):
        wanted.append("sphinx_togglebutton")
    for name in "myst_nb", numbering.__name__, *wanted:
        app.setup_extension(name)
    app.connect("config-inited", adjust)
    app.connect("config-inited", hand_over_contents, priority=850)  # Sphinx reads them at 900
    return {"parallel_read_safe": True}
