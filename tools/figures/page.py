"""The tables of a Markdown page. Each follows a comment that names its source, such as <!-- views -->."""

import re

_TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)


def _marked(source: str) -> re.Pattern[str]:
    return re.compile(rf"^(<!-- {re.escape(source)} -->\n\n)((?:\|.*\n)+)", re.MULTILINE)


def cells(table: str) -> list[list[str]]:
    """Returns the rows below the heading."""
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines()[2:]]


def tables(page: str, source: str) -> list[str]:
    return [match[2] for match in _marked(source).finditer(page)]


def some_tables(output: str, *places: int) -> str:
    found = _TABLE.findall(output)
    return "\n".join(found[place] for place in places)


def fill(page: str, source: str, output: str) -> str:
    """Puts the output's tables in their places, in order. The page must have a place for each."""
    new = [re.sub(" +", " ", table) for table in _TABLE.findall(output)]
    places = len(tables(page, source))
    if len(new) != places:
        raise ValueError(f"{source} printed {len(new)} tables, and the page has places for {places}")
    return _marked(source).sub(lambda match: match[1] + new.pop(0), page)
