"""Write cells so that a spreadsheet shows their text as text."""


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> as_text("=1+1"), as_text(-1)
    ("'=1+1", -1)
    """
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell
