"""Walks a paste once and turns its lines into findings."""

import re
from collections.abc import Sequence

from knowledge.errors import general
from knowledge.errors.catalog import Candidates, CatalogEntry, catalog
from knowledge.errors.labels import without_labels
from knowledge.errors.names import without_local_folders
from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.prose import is_personal, is_prose, quotations_in
from knowledge.errors.rules import Finding, Toolchain
from knowledge.errors.symbols import linker_symbol, qualified_name

_ANNOUNCED_BONUS = 0.15


class Scan:
    """The findings of a paste, in the order of its lines."""

    def __init__(self, paste: Paste, places: list[int]) -> None:
        self.findings: list[Finding] = []
        self.paste = paste
        self._reviewers: dict[str, Toolchain] = {}
        self._headed: dict[int, Finding] = {}  # headings, by the place of the error that they introduce
        self._read(places)

    def _read(self, places: list[int]) -> None:
        taken = -1
        announced: list[int] = []
        quiet: set[str] = set()  # logs repeat themselves
        for place in places:
            if place <= taken:
                continue
            line = self.paste[place].strip()
            finding = None if line in quiet else self._read_line(line, place)
            if not finding:
                quiet.add(line)
            else:
                if finding.role == "cause" and finding.score and finding.last == place and not finding.quote:
                    self._complete_heading(finding)
                if heading := self._headed.get(place):
                    finding.first, finding.score = min(finding.first, heading.first), max(finding.score, heading.score)
                taken = finding.last
                general.demote_if_vague(finding)
            if finding and finding.score:
                self.findings.append(finding)
            elif general.announces_an_error(line):
                below = self.paste.next_filled(place)
                announced += [] if below is None else [below]
        if announced:
            self._credit_announced(announced)
        # Steps come last, since they weigh whatever the other reviews leave.
        for toolchain in sorted(self._reviewers.values(), key=lambda toolchain: toolchain.name == "ci"):
            if toolchain.review:
                toolchain.review(self.findings, self.paste)

    def _complete_heading(self, finding: Finding) -> None:
        """A message that ends in a colon, or is only a banner, goes on in the next line."""
        is_banner = general.is_banner(finding.statement)
        if not (is_banner or finding.statement.endswith(":")) or finding.tool == "python":
            return
        below = self.paste.next_filled(finding.at, 2)
        if is_banner and (field := self.paste.find(general.MESSAGE_FIELD, finding.at, 8)):
            finding.point_at(field[0], field[1][1])
            self._with_phrase(finding)
            return
        said = general.continuation(self.paste[below]) if below else ""
        if not below or not said:
            return
        own = self._read_line(self.paste[below].strip(), below)
        if own and own.role != "cause":
            return
        if own and own.score and (is_banner or own.score >= finding.score) and not self._is_listed(finding, own):
            finding.role = "wrapper" if is_banner else "follow-on"
            self._headed[below] = finding
        elif is_banner:
            finding.point_at(below, said)
            self._with_phrase(finding)
        else:
            finding.statement, finding.last = f"{finding.statement} {said}", below
            finding.quote = self.paste.joined(finding.at, below)
            finding.context = tuple(range(below, self.paste.run_end(below, compiled(r"\s+\S"), 8) + 1))
            self._with_phrase(finding)

    @staticmethod
    def _is_listed(heading: Finding, below: Finding) -> bool:
        """Under one logger's level, every line looks like an error. Those of a list say nothing alone."""
        return (
            below.tool == "general"
            and not general.is_banner(heading.statement)
            and not general.complains(below.statement.lower())
        )

    def _credit_announced(self, places: list[int]) -> None:
        starts = {finding.first: finding for finding in self.findings}
        for place in places:
            if finding := starts.get(place):
                if finding.tool == "general" and finding.score < 0.7:
                    finding.score += _ANNOUNCED_BONUS
            elif finding := general.read_announced(place, self.paste):
                self.findings.append(finding)
        self.findings.sort(key=lambda finding: finding.at)

    def _read_line(self, line: str, place: int) -> Finding | None:
        if line[:1] in '"`' and line.count(line[:1]) <= 2 and not line.startswith("`->"):
            line = line[1:].removesuffix(line[:1]) if line.count(line[:1]) == 1 or line[-1] == line[0] else line
        candidates = catalog().candidates_for(line)
        if not (candidates.general or candidates.lines or candidates.phrases):
            return None
        quoted = self._read_quotations(line, place) if '"' in line or "`" in line or " '" in line else None
        finding = self._read_known(line, place, candidates) if not quoted or quoted.tool == "general" else None
        if finding or quoted or not candidates.general:
            return finding or quoted
        return self._with_phrase(general.read_unknown(line, place))

    def _read_quotations(self, line: str, place: int) -> Finding | None:
        """In a person's sentence, the quotation marks tell where the error begins and ends."""
        best = None
        for quotation in quotations_in(line):
            said, before = quotation[0][1:-1].strip(), line[: quotation.start()]
            if " " not in said or not _is_talk(before, line[quotation.end() :]):
                continue
            finding = self._read_known(said, place, catalog().candidates_for(said))
            finding = finding or general.read_quotation(said, before, place)
            if finding and finding.score and (not best or finding.score > best.score):
                best, finding.quote = finding, said
        return best

    def _read_known(self, line: str, place: int, candidates: Candidates) -> Finding | None:
        for entry in candidates.lines:
            if match := compiled(entry.rule.pattern).search(line):
                finding = self._finding(entry, match, place)
                if finding.score and match.start() > 12 and _is_talk(line[: match.start()], ""):
                    finding.statement = general.before_talk_resumes(finding.statement)
                    finding.quote = general.before_talk_resumes(line[line.rfind(" ", 0, match.start() + 1) + 1 :])
                    finding.score -= 0.1
                return self._with_phrase(finding)
        return self._bare_phrase(line, place, candidates.phrases)

    def _bare_phrase(self, line: str, place: int, phrases: Sequence[CatalogEntry]) -> Finding | None:
        for entry in phrases:
            if entry.rule.score and (match := compiled(entry.rule.pattern).search(line)):
                if general.is_code(without_labels(line)):
                    return None
                finding = self._finding(entry, match, place)
                if "what" not in match.re.groupindex and not entry.rule.says:
                    finding.statement = line
                if _is_talk(line[: match.start()], line[match.end() :]):
                    if not finding.names:
                        return None  # talk about a kind of error, such as "I had a segmentation fault once"
                    finding.score -= 0.2
                    finding.quote = general.before_talk_resumes(line[match.start() :])
                elif general.is_downplayed(line):
                    finding.role, finding.score = "warning", 0.45
                return finding
        return None

    def _finding(self, entry: CatalogEntry, match: re.Match[str], place: int) -> Finding:
        rule, groups = entry.rule, _groups(match)
        finding = Finding(
            at=place,
            first=place,
            last=place,
            statement=rule.says.format_map(groups) if rule.says else groups.get("what", match.string[match.start() :]),
            tool=rule.tool or entry.toolchain.name,
            score=rule.score,
            role=rule.role,
            code=groups.get("code") or None,
            names=_names(groups),
            weight=rule.weight,
            crash=rule.crash,
        )
        if rule.refine:
            rule.refine(finding, match, self.paste)
        self._reviewers[entry.toolchain.name] = entry.toolchain
        return finding

    def _with_phrase(self, finding: Finding | None) -> Finding | None:
        """Let a message known by heart settle the wording, names and role of what a shape carried."""
        if not finding or not finding.score:
            return finding
        for entry in catalog().candidates_for(finding.statement).phrases:
            if match := compiled(entry.rule.pattern).search(finding.statement):
                rule, groups = entry.rule, _groups(match)
                opening = finding.quote if finding.last > finding.at else None
                if rule.role == "wrapper" and opening and match[0] not in opening:
                    continue  # a long message that goes on to quote another tool
                finding.statement = rule.says.format_map(groups) if rule.says else groups.get("what", finding.statement)
                finding.names = _names(groups) or finding.names
                finding.code = finding.code or groups.get("code") or None
                finding.weight += rule.weight
                finding.crash |= rule.crash
                if finding.role == "cause":
                    finding.role = rule.role
                if finding.tool == "general":
                    finding.tool = rule.tool or entry.toolchain.name
                break
        return finding


def _is_talk(before: str, after: str) -> bool:
    """Whether the words around an error are a person's. A tool's own sentence comes after a label or a colon."""
    lead = before[-300:]
    if is_personal(lead):
        return True
    if ": " in lead.rstrip() or without_labels(before) != before.lstrip("-*• "):
        return False
    return is_personal(after[:300]) or (is_prose(lead) and general.mentions_trouble(lead + after[:60]))


def _groups(match: re.Match[str]) -> dict[str, str]:
    """Groups called `name_2` or `symbol_b` stand in for `name` and `symbol`, in another branch of the pattern."""
    groups: dict[str, str] = {}
    for key, value in match.groupdict().items():
        key = key.partition("_")[0]
        if value is not None or (key not in groups and key != "what"):
            groups[key] = linker_symbol(value) if value and key == "symbol" else value or ""
    return groups


def _names(groups: dict[str, str]) -> tuple[str, ...]:
    names = (without_local_folders(value) for key, value in groups.items() if key.startswith("name"))
    return tuple(filter(None, [*names, qualified_name(groups["symbol"]) if "symbol" in groups else ""]))
