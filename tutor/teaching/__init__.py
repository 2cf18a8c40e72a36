"""The lecturer's tools: handouts, grading, exams and the site."""
