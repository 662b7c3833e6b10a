"""HL7 v2 ORU messages. Each order (OBR) is a version of a report, whose text is in the observations (OBX) under it."""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field

from hilum.files import lines_of
from hilum.reports.dates import age_in_years, iso_from_timestamp
from hilum.reports.hl7_observations import STUDY_UID_CODE
from hilum.reports.readers.attachments import NO_READABLE_TEXT
from hilum.reports.readers.hl7_messages import Message, Segment, messages_in
from hilum.reports.readers.hl7_text import Line, composed, lines_in
from hilum.reports.readers.interface import RecordFile, ReportFields, id_with_namespace
from hilum.reports.readers.service_sections import MODALITY_OF_SECTION
from hilum.reports.stages import FULL_ID_COLUMN, ISSUED_COLUMN, NAMESPACE_COLUMN, STAGE_COLUMN, Stage, stage_of

_START = re.compile(rb"\s*(?:MSH|FHS|BHS)[^\w\s]{5}")
_FIELD_NAME = re.compile(r"(?P<segment>[A-Z][A-Z0-9]{2})[-_](?P<field>\d+)(?:\.(?P<component>[1-9]\d*))?", re.I)
_ORDER_MESSAGES = ("ORM", "OMG", "OMI")
_ENDING_CONTROLS = ("CA", "OC", "CR", "DC", "OD", "DR")  # in ORC-1: the order is cancelled or discontinued
_ENDED_ORDER = ("CA", "DC")  # in ORC-5
_NO_RESULTS = ("S", "N", "Y", "Z")  # in OBR-25: scheduled, not yet reported, no such order, no such patient
_AMENDING = ("A", "B")  # in OBX-11: amended, or appended
_NOT_FINAL = ("S", "M")  # partial, or corrected but not final


@dataclass(slots=True)
class _Order:
    segments: dict[str, Segment]  # by name, those that describe it: MSH, PID, ORC, OBR and any others
    observations: list[Segment] = field(default_factory=list)  # OBX, with the notes (NTE) on them

    def __getitem__(self, name: str) -> Segment:
        return self.segments.get(name, [name])


def is_hl7(start: bytes) -> bool:
    return bool(_START.match(start))


def read_hl7(file: RecordFile) -> Iterator[ReportFields]:
    # An option such as `--id-column OBR-18` makes that field a column.
    chosen_fields = [name for chosen in astuple(file.columns) if (name := _FIELD_NAME.fullmatch(chosen or ""))]
    for message in messages_in(file.path, lines_of(file.path, file.stream)):
        message_type = message.value(message.segments[0], 9)
        if not message_type:
            raise message.error("has no message type in MSH-9. Export it again.")
        orders = _orders_in(message) if message_type.startswith("ORU") else _cancelled_orders(message, message_type)
        if not orders:
            file.not_read["HL7 messages other than ORU"] += 1
        for order in orders:
            fields = _report(message, order)
            for name in chosen_fields:
                segment = order[name["segment"].upper()]
                fields[name[0]] = message.value(segment, int(name["field"]), int(name["component"] or 1))
            if file.columns.id == FULL_ID_COLUMN:
                fields[FULL_ID_COLUMN] = id_with_namespace(fields)
            id_name = file.columns.id or "report_id"
            if fields.get(id_name) == "":
                raise message.error(
                    f"has no accession number in {file.columns.id or 'OBR-3, ORC-3, OBR-18 or OBR-2'}. "
                    "Name the field that holds it, as in --id-column OBR-20."
                )
            if not fields["text"] and any(message.value(segment, 2) in ("ED", "RP") for segment in order.observations):
                file.not_read[NO_READABLE_TEXT] += 1
            yield fields


def _cancelled_orders(message: Message, message_type: str) -> list[_Order]:
    """An order's own message can cancel it. Its observations are no report."""
    if not message_type.startswith(_ORDER_MESSAGES):
        return []
    if any(segment[0] == "OBR" for segment in message.segments):
        orders = [_Order(order.segments) for order in _orders_in(message)]
    else:  # a cancellation need not repeat what was ordered
        others = {segment[0]: segment for segment in message.segments}
        orders = [_Order(others | {"ORC": segment}) for segment in message.segments if segment[0] == "ORC"]
    return [order for order in orders if _is_cancelled(message, order) and _accession(message, order)]


def _is_cancelled(message: Message, order: _Order) -> bool:
    return message.value(order["ORC"], 1) in _ENDING_CONTROLS or message.value(order["ORC"], 5) in _ENDED_ORDER


def _orders_in(message: Message) -> list[_Order]:
    """An order that is repeated, as for each section of its report, is one order."""
    orders: dict[tuple[str, ...], _Order] = {}
    above: dict[str, Segment] = {}
    order = None
    for segment in message.segments:
        match segment[0]:
            case "OBR":
                new = _Order(above | {"OBR": segment})
                key = (_accession(message, new), message.value(segment, 18), message.value(new["PID"], 3))
                order = orders.setdefault(key, new)
                above.pop("ORC", None)
            case "OBX" if order:
                order.observations.append(segment)
            case "NTE" if order and order.observations:
                order.observations.append(segment)
            case "DSC" if message.value(segment, 1):
                raise message.error("goes on in another message (DSC). Have the interface engine join them.")
            case "PID":
                above["PID"] = segment
                order = None
            case name if order and name != "ORC":
                order.segments.setdefault(name, segment)
            case name:
                above[name] = segment
    if not orders:
        raise message.error("has no OBR segment. Remove it, or export it again.")
    return list(orders.values())


def _report(message: Message, order: _Order) -> ReportFields:
    value = message.value
    request, patient = order["OBR"], order["PID"]
    lines = lines_in(message, order.observations)
    text = composed(lines)
    date = iso_from_timestamp(value(request, 7) or value(request, 27, 4) or value(request, 6))
    section = value(request, 24)
    sex = value(patient, 8)
    return {
        "report_id": _accession(message, order),
        NAMESPACE_COLUMN: _namespace(message, order),
        "text": text,
        "patient_id": _patient_id(message, patient),
        "date": date,
        "age": age_in_years(iso_from_timestamp(value(patient, 7)), date),
        "sex": "" if sex == "U" else sex,
        "modality": MODALITY_OF_SECTION.get(section, section),
        "procedure_name": value(request, 4, 2) or value(request, 4, 5) or value(request, 4),
        "study_uid": _study_uid(message, order),
        "order_id": _order_id(message, order),
        STAGE_COLUMN: _status(message, order, lines),
        ISSUED_COLUMN: iso_from_timestamp(value(request, 22) or value(order["MSH"], 7)),
    }


def _accession(message: Message, order: _Order) -> str:
    """IHE puts it in OBR-18, but some systems keep a room or a department there, which many reports would share."""
    value = message.value
    return value(order["OBR"], 3) or value(order["ORC"], 3) or value(order["OBR"], 18) or _order_id(message, order)


def _order_id(message: Message, order: _Order) -> str:
    """The number that the order was placed under."""
    return message.value(order["OBR"], 2) or message.value(order["ORC"], 2)


def _namespace(message: Message, order: _Order) -> str:
    """Who gave out the filler's order number: by name, or else by universal id."""
    names = (message.value(order[segment], 3, component) for segment in ("OBR", "ORC") for component in (2, 3))
    return next(filter(None, names), "")


def _patient_id(message: Message, patient: Segment) -> str:
    """The medical record number among the patient's identifiers, or else the first."""
    for identifier in message.repeats(patient, 3):
        if message.component(identifier, 5) in ("MR", "MRN"):
            return message.component(identifier, 1)
    return message.value(patient, 3) or message.value(patient, 2)


def _study_uid(message: Message, order: _Order) -> str:
    for segment in order.observations:
        if len(segment) > 3 and segment[3].startswith(STUDY_UID_CODE):
            return message.value(segment, 5)
    return message.value(order["ZDS"], 1)


def _status(message: Message, order: _Order, lines: list[Line]) -> str:
    """The order's status, unless its observations say more."""
    status = message.value(order["OBR"], 25)
    statuses = {message.value(segment, 11) for segment in order.observations if segment[0] == "OBX"} - {""}
    stages = {stage_of(own) for own in statuses}
    stage = stage_of(status)
    if stage is Stage.WITHDRAWN or stages == {Stage.WITHDRAWN} or _is_cancelled(message, order):
        return Stage.WITHDRAWN
    if stages == {Stage.CONFIRMED}:
        return Stage.CONFIRMED
    if lines and all(line.heading == "addendum" for line in lines):
        return Stage.ADDENDUM
    if status == "A":  # "some results are available" in the standard, but an addendum in dictation systems
        says_addendum = any("addend" in f"{line.heading} {line.text}".lower() for line in lines)
        is_addendum = says_addendum or not statuses.isdisjoint(_AMENDING)
        return Stage.ADDENDUM if is_addendum else Stage.PRELIMINARY
    if Stage.CORRECTED in (stage, *stages) and _lacks_first_observations(message):
        return Stage.ADDENDUM
    if status in _NO_RESULTS and not lines:
        return Stage.PENDING
    if stage is Stage.FINAL and Stage.CORRECTED in stages:
        return Stage.CORRECTED
    if status in _NOT_FINAL or (not status and statuses == {"S"}):
        return Stage.PRELIMINARY
    by_observations = (known for known in (Stage.PRELIMINARY, Stage.CORRECTED, Stage.FINAL) if known in stages)
    unknown = sorted(own for own in statuses if stage_of(own) is None)
    return stage or next(by_observations, "") or status or "".join(unknown[:1])


def _lacks_first_observations(message: Message) -> bool:
    """A correction may send only the observations that it changes, under their old numbers."""
    numbers = [message.value(segment, 1) for segment in message.segments if segment[0] == "OBX"]
    return bool(numbers) and all(number.isdecimal() and number.lstrip("0") not in ("", "1") for number in numbers)
