"""From the lectures' sources to the website."""
