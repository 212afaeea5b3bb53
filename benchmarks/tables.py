"""Figures as Markdown tables, ready for the docs."""

from collections.abc import Mapping


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def print_table(heading: str, rows: Mapping[str, Mapping[str, object]]) -> None:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    print(f"\n| {' | '.join([heading, *columns])} |\n|{'---|' * (len(columns) + 1)}")
    for name, row in rows.items():
        print(f"| {' | '.join([name, *(_cell(row.get(column, '')) for column in columns)])} |", flush=True)
