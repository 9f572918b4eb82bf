"""Grading a class: students' code runs in a sandbox, and nbgrader keeps the marks."""
