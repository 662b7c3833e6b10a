"""Decode a report's markup and escapes once, and keep the way back to the text as it was given.

In plain text, all the space between two words is one character: a space, a `LINE` break, or a `PARAGRAPH` break.
"""

import html
import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Container
from typing import NamedTuple

from hilum.reports.parsing.blanking import blank_out
from hilum.reports.parsing.records import Anchor, given_span

LINE = "\n"
PARAGRAPH = "\v"

_OPEN = "(?:<|&lt;)"
_ATTRIBUTES = r"(?:\s[^<>]{0,500}?)?/?(?:>|&gt;)"
_LINE_BREAK = rf"""
    \r*\n | \r | [\v\x85\u2028¶]
    | (?:_x000[Dd]_)+(?:\r?\n|_x000[Aa]_)? | _x000[Aa]_                     # a workbook's
    | \\r\\n | \\[nr] | (?:&\#(?:13|x0?[Dd]);)?&\#(?:10|x0?[Aa]); | &\#(?:13|x0?[Dd]);\n? | (?:%0D)?%0A | (?:=0D)?=0A
    | \\\.(?:br|sp|ce)\d?\\ | \\X0[Dd]\\\\X0[Aa]\\ | \\X(?:0[AaDd])+\\      # HL7's
    | (?<![\s(\d])~ | (?<=\d)~(?!\d) | ~(?!\ ?\d) | (?<=\S)\|(?=\S)         # but "~3 cm" is about 3 cm
    | (?<=[.:]),(?=[A-Z]|\d\.)                                              # where a line break became a comma
    | (?i:{_OPEN}(?:br|/(?:p|div|li|tr|h[1-6]|ul|ol|table|pre|section|paragraph|item)){_ATTRIBUTES})(?:\r?\n)?
"""
_SPACE = rf"""
    [\s\x00-\x1f\x7f] | &nbsp;? | &\#(?:160|32|9|x[Aa]0); | \\t | _x0009_ | =C2=A0 | =20(?=[\r\n])
    | \\\.(?:in|ti|sk|fi|nf)[-+\ \d]{{0,5}}\\
    | (?<!\S)(?:[-=*]{{4,}}|_{{6,}})(?!\S)                                  # a rule across the page
    | (?i:{_OPEN}(?:/?(?:td|th|tbody|thead|html|body|hr|meta|img)|p|div|li|tr|h[1-6]|ul|ol|table|pre
      |section|paragraph|item|!doctype|\?xml){_ATTRIBUTES})
    | (?is:<(?:style|script|title)\b[^<]{{0,20000}}</\w+>|</?head>|<!--[^<>]{{0,2000}}-->)
"""
_INVISIBLE = rf"""
    [\u00ad\u200b-\u200f\u2060\ufeff] | \*{{2,3}}(?!\*) | \\[HN]\\
    | (?<!=)=\r?\n                                                          # quoted-printable's wrap
    | (?i:{_OPEN}/?(?:b|i|u|a|em|strong|span|font|sup|sub|small|big|center|content|o:p){_ATTRIBUTES})
"""
_MARKUP = re.compile(
    rf"""(?=[^0-9A-Za-z])(?!\ [0-9A-Za-z])(?:
        (?P<leader>(?<=[\w)?:])\ {{0,9}}(?:(?:\.\ ?){{3,80}}+|…{{1,40}})\ {{0,9}}
            (?=\w+(?:\ \w+)?\.?\ *(?:[\r\n]|$)))  # "Effusion ..... yes"
        | (?P<hyphen>(?<=[A-Za-z]{{2}})-\ {{0,9}}\r*\n[\ \t]{{0,80}}(?=[A-Za-z]{{2}}))          # at the end of a line
        | (?P<gap>(?:(?:{_INVISIBLE}){{0,8}}(?:{_LINE_BREAK}|{_SPACE}))++)
        | (?P<invisible>{_INVISIBLE})
        | (?P<repeated>(?P<mark>[^\w\s]|_)(?P=mark){{3,}})
        | (?P<entity>&\#?\w{{2,8}};)
        | (?P<escape>\\[TFSRE]\\)
        | (?P<character>[^\x00-\x7f])
    )""",
    re.VERBOSE,
)
_BREAKS = re.compile(rf"{_LINE_BREAK} | (?P<page>[\f\u2029]|[-=*]{{4}}|_{{6}})", re.VERBOSE)
_MAY_HOLD_MARKUP = re.compile(r"[^ -~]|[\\~|<&*%=_]|  |\. ?\. ?\.|[.:],|----|([^\w\s])\1{3}")
_LETTERS = re.compile("[A-Za-z]+")
_LONGEST_WORD = 30
_HL7_ESCAPES = {r"\T": "&", r"\F": "|", r"\S": "^", r"\R": "~", r"\E": "\\"}
_RTF_CONTROL_WORD = re.compile(r"\\[a-z]*-?\d*$")  # as far as a word that was found inside it
_RTF_LOOKAHEAD = 5_000  # characters of control words between two words


class PlainText(NamedTuple):
    text: str
    anchors: list[Anchor]

    def place_of(self, start: int, end: int) -> tuple[int, int, tuple[Anchor, ...]]:
        """Where `text[start:end]` starts and ends in the text as given, and the anchors inside it, counted from it."""
        first = bisect_right(self.anchors, (start, math.inf))
        if first == len(self.anchors) or self.anchors[first][0] >= end:
            plain, given = self.anchors[first - 1]
            return given + start - plain, given + end - plain, ()
        stop = bisect_left(self.anchors, (end, 0))
        inside = tuple([(plain - start, given) for plain, given in self.anchors[first:stop]])
        return *given_span(self.anchors, start, end), inside


def plain_text(given: str, known_words: Container[str] = ()) -> PlainText:
    """`known_words` tell a word that was split over two lines from one that has a hyphen of its own.

    >>> plain_text("No&nbsp; <b>eﬀusion</b>.<br>Heart ..... normal").text
    'No effusion.\\nHeart: normal'
    """
    if given.lstrip().startswith("{\\rtf"):
        return _from_rtf(given)
    given = blank_out(given)
    if not _MAY_HOLD_MARKUP.search(given):
        return PlainText(given, [(0, 0)])
    pieces = []
    anchors = [(0, 0)]
    copied_to = 0
    length = 0
    for markup in _MARKUP.finditer(given):
        start, end = markup.span()
        decoded = _decode(markup, known_words)
        pieces += [given[copied_to:start], decoded]
        length += start - copied_to + len(decoded)
        copied_to = end
        if len(decoded) != end - start:
            anchors.append((length, end))
    pieces.append(given[copied_to:])
    return PlainText("".join(pieces), anchors)


def _decode(markup: re.Match[str], known_words: Container[str]) -> str:
    found = markup[0]
    match markup.lastgroup:
        case "gap":
            return _gap(markup)
        case "hyphen":
            return _hyphen(markup, known_words)
        case "leader":
            return ": "
        case "invisible":
            return ""
        case "repeated":
            return found[:3]
        case "escape":
            return _HL7_ESCAPES[found[:2]]
    return " ".join(unicodedata.normalize("NFKC", html.unescape(found)).split()) or " "


def _hyphen(markup: re.Match[str], known_words: Container[str]) -> str:
    start, end = markup.span()
    *_, before = _LETTERS.findall(markup.string, max(0, start - _LONGEST_WORD), start)
    after, *_ = _LETTERS.findall(markup.string, end, end + _LONGEST_WORD)
    if (before + after).lower() in known_words:
        return ""
    return "-" if after.islower() else f"-{LINE}"


def _gap(markup: re.Match[str]) -> str:
    # With a character of what follows, which tells a tilde's meaning.
    breaks = _BREAKS.finditer(markup.string, markup.start(), markup.end() + 2)
    first = next(breaks, None)
    if first is None or first.start() >= markup.end():
        return " "
    second = next(breaks, None)
    has_blank_line = second is not None and second.start() < markup.end()
    return PARAGRAPH if has_blank_line or first["page"] else LINE


def _from_rtf(given: str) -> PlainText:
    """The library gives no offsets, so each word is looked for after the one before it."""
    from striprtf.striprtf import rtf_to_text

    text = plain_text(rtf_to_text(given, errors="replace").replace("{\\rtf", "")).text  # type: ignore[no-untyped-call]
    anchors = [(0, 0)]
    position = 0
    for word in re.finditer(r"\w+|[^\w\s]", text):
        limit = position + _RTF_LOOKAHEAD if position else len(given)
        found = given.find(word[0], position, limit)
        while found > 0 and word[0].isalnum() and _RTF_CONTROL_WORD.search(given, max(0, found - 12), found):
            found = given.find(word[0], found + 1, limit)
        anchors.append((word.start(), position if found < 0 else found))
        position = max(position + 1, found + len(word[0]))
    return PlainText(text, anchors)
