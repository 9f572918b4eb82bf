"""Handing the lessons to students and teaching from them."""
