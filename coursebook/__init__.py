"""The `coursebook` command."""

# What the package carries of the course, beside lib and the data. Students install it too, so the
# homework masters must never be on this list.
COURSE = ["_config.yml", "_toc.yml", "lectures", "book", "LICENSE", "LICENSE-TEXT.md"]
COURSE += ["docs/writing.md", ".gitignore"]
# What `coursebook package` adds, so that students can install a copy of the course.
PROJECT = ["pyproject.toml", "requirements.txt", "hatch_build.py", "README.md", ".gitattributes"]
PROJECT += [".binder"]


class CourseError(Exception):
    """A problem that the user can mend. It is shown as a message, without a traceback."""
