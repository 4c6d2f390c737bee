"""Claims: assertions that guard the prose. Each one's message quotes the words that it guards."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from . import prose

GUARDED = """\
for _statement in {statements!r}:
    try:
        exec(_statement)
    except Exception:
        print(repr(_statement))"""
SENTENCE_END = re.compile(
    r"(?<!et al)[.?!][*\"”)]*(?=\s+[^a-z\s]|\s*$)"  # a full stop
    r"|\n\s*(?:\n|- |\|)|\n(?= +\w+:\s)|-->"  # a new paragraph, point, row or figure's setting
)
LEAD_IN = re.compile(r"^(?s:.*)(?:slide:|caption:|alt:|\n:class:.*|\n#+ )")


def statements(source: str) -> list[str]:
    return [ast.get_source_segment(source, each) or "" for each in ast.parse(source).body]


def guarded(source: str) -> str:
    """Code that tries every statement of a claims cell, and prints those that fail."""
    try:
        return GUARDED.format(statements=statements(source))
    except SyntaxError:  # which the kernel will report
        return source


def quotations(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Assert) and isinstance(node.msg, ast.Constant):
            yield str(node.msg.value)


def places(text: str, words: str) -> list[re.Match[str]]:
    """Where a page has these words, other than in an assertion's own quotation marks."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    found = re.finditer(spaced, text)
    return [m for m in found if not re.search(r",\s*\(?\s*r?[\"']$", text[: m.start()][-20:])]


def sentence_at(text: str, place: re.Match[str]) -> str:
    # An {eval} may hold full stops, so it is blanked out at the same length.
    masked = prose.EVAL.sub(lambda role: "…".ljust(len(role[0])), text)
    ends = [0, *(end.end() for end in SENTENCE_END.finditer(masked)), len(text)]
    start = max(end for end in ends if end <= place.start())
    stop = min(end for end in ends if end >= place.end())
    sentence = LEAD_IN.sub("", masked[start : place.start()]) + masked[place.start() : stop]
    return re.sub(r"… (?=[,.;:%)\]])", "…", " ".join(sentence.split())).strip(" ->|")


def described(name: str, text: str, statement: str) -> str:
    """The sentence that a failed statement guards, and where it is."""
    words, start = next(quotations(statement), ""), max(0, text.find(statement))
    if found := words and places(text, words):
        start, said = found[0].start(), f"“{sentence_at(text, found[0])}”"
    else:  # it quotes nothing, so the nearest paragraph above is the likeliest
        above = re.sub(r"(?ms)^```.*?(^```$|\Z)", "", text[:start]).strip().rpartition("\n\n")[2]
        said = f"{words or statement}, which follows “{' '.join(above.split())}”"
    heading = re.findall(r"(?m)^##+ (.*)", text[:start])[-1:]
    where = f"{name}, line {text.count(chr(10), 0, start) + 1}"
    return ", under ".join([where, *(f"“{each}”" for each in heading)]) + f":\n  {said}"


def failures(root: Path, page: Path, cells: list[NotebookNode]) -> list[str]:
    """The claims that did not hold, from a page's executed cells."""
    outputs = (out for cell in cells if prose.has_tag(cell, prose.CLAIMS) for out in cell.outputs)
    lines = "".join(out.get("text", "") for out in outputs).splitlines()
    failed = [ast.literal_eval(line) for line in lines if re.fullmatch(r"(['\"]).*\1", line)]
    name, text = page.relative_to(root).as_posix(), page.read_text(encoding="utf-8-sig")
    return list(dict.fromkeys(described(name, text, statement) for statement in failed))
