"""The methods that the lecture teaches, in NumPy alone."""
