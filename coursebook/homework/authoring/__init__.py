"""Masters: what an assignment asks, and what earns its points."""
