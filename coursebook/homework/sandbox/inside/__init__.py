"""Code that runs beside a student's own. It imports nothing else from coursebook."""
