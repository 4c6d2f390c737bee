"""The book's other forms: notebooks, slides, the PDF and the students' package."""
