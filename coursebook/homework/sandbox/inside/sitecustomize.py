"""Python runs this as the runner and the kernel start. Starting takes most of a grading's time."""

import gc
import sys

gc.set_threshold(100_000)  # imports make many objects and little garbage
# Slow to import, optional to jsonschema and ipykernel, and of no use here.
sys.modules.update(dict.fromkeys(["rfc3987_syntax", "debugpy"]))  # type: ignore[arg-type]
