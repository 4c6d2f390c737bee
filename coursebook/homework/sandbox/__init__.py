"""Run a student's code where it can harm nothing."""
