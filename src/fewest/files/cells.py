"""Text in the cells of a CSV file, which a spreadsheet must not take for anything else."""


def spreadsheet_safe(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    return "'" + text if text.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r")) else text


def without_guard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and spreadsheet_safe(cell[1:]) == cell else cell
