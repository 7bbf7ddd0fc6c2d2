"""Figures, ratios and verdicts, as Markdown tables."""

import sys

COLUMNS = ["Work", "Measure", "puz", "Peer", "Ratio", "Target", "Verdict"]
MEASURES = {"cpu": ("CPU time", "s"), "wall": ("wall time", "s"), "megabytes": ("peak memory", "MB")}


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def figure(run, by):
    return f"{'> ' if run.capped else ''}{number(getattr(run, by))} {MEASURES[by][1]}"


def verdict(met):
    return "met" if met else "MISSED"


def markdown(columns, rows):
    rows = [[str(cell) for cell in row] for row in [columns, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


class Report:
    """`by` names the figure of a `Run` that is judged: "cpu", "wall" or "megabytes"."""

    def __init__(self):
        self.suites = {}

    def begin(self, suite, work):
        self.work = work
        self.rows, self.tables = self.suites.setdefault(suite, ([], []))

    def row(self, measure="", puz="", peer="", ratio="", target="", verdict=""):
        cells = [measure, puz, peer, ratio, target, verdict]
        self.rows.append([self.work, *cells])
        print("    " + "; ".join(filter(None, cells)), file=sys.stderr)

    def ratio(self, ours, peer, *, by="cpu", better=None, within=None):
        """The target, if there is one, is to be `better` times better than the peer, or `within` a factor of it."""
        gain = getattr(peer, by) / max(getattr(ours, by), 1e-6)
        shown = f"{number(gain)}x better" if gain >= 1 else f"{number(1 / gain)}x worse"
        if ours.capped or peer.capped:
            shown = "unknown" if ours.capped and peer.capped else f"{shown} {'at best' if ours.capped else 'at worst'}"
        target = judged = ""
        if better or within:
            target = f"{better:g}x better" if better else f"within {within:g}x"
            met = not ours.capped and gain >= (better or 1 / within)
            judged = "undecided" if peer.capped and not met else verdict(met)
        self.row(MEASURES[by][0], figure(ours, by), f"{peer.name}: {figure(peer, by)}", shown, target, judged)

    def limit(self, ours, *, by="cpu", under=None):
        """One figure, and the limit that it should stay under, if any."""
        target = f"under {number(under)} {MEASURES[by][1]}" if under else ""
        judged = verdict(not ours.capped and getattr(ours, by) < under) if under else ""
        self.row(MEASURES[by][0], figure(ours, by), target=target, verdict=judged)

    def claim(self, measure, puz, *, target, met, peer="", ratio=""):
        """Any other target."""
        self.row(measure, puz, peer, ratio, target, verdict(met))

    def table(self, columns, rows):
        """A table of its own, printed after the suite's."""
        self.tables.append(markdown(columns, rows))

    def __str__(self):
        parts = ([f"## {suite}", markdown(COLUMNS, rows), *tables] for suite, (rows, tables) in self.suites.items())
        return "\n\n".join(part for suite in parts for part in suite)
