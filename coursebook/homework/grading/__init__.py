"""From submissions and the instructor's marks to scores and feedback."""
