"""What students are given, and the instructor's record of it."""
