// The two ways to draw a LabelForm: rows, where there are answers to check, and regions, where the form starts blank.

const CELL_SIGNS = new Map([[1, "✓"], [-1, "?"], [0, "✗"]]);

function numberOf(label) {
  return el("span.number", { "aria-hidden": true }, String(label.number));
}

function classOf(cell) {
  return CELL_NAMES.get(cell)?.replace(" ", "-") ?? "";
}

function rowsOf(form) {
  const { denials, isUnfolded } = form;
  const rows = form.shownLabels.map((label) => rowOf(form, label));
  const summary = `${isUnfolded ? "▾" : "▸"} ${denials.length} ${form.form.isImage ? "absent" : "denied"}`;
  const names = el("span", {}, denials.map((label) => label.name).join(", "));
  const fold = el(
    "button.denials",
    { onclick: () => form.toggleDenials(), "aria-expanded": Boolean(isUnfolded) },
    el("b", {}, summary),
    names,
    el("kbd", { "aria-hidden": true }, "D"),
  );
  if (denials.length) rows.splice(form.rows.size, 0, fold);
  return form.rows.size ? rows : [el("p.empty", {}, "No label is present or uncertain."), ...rows];
}

function rowOf(form, label) {
  const cell = form.cells[label.column];
  const isSelected = label === form.selected;
  const choices = form.choices.map((choice) => {
    const onclick = (event) => {
      event.stopPropagation();
      form.set(label, choice);
    };
    const key = keyName(CELL_KEYS.get(choice)[0]);
    const properties = { onclick, "aria-pressed": choice === cell, disabled: form.form.isLocked };
    return el(`button.${classOf(choice)}`, properties, CELL_NAMES.get(choice), el("kbd", { "aria-hidden": true }, key));
  });
  const canReopen = form.form.readers && isSelected && !label.isOpen;
  return el(
    `div.row.${isSelected ? "selected" : ""}.${label.isOpen ? "open" : ""}`,
    { role: "group", "aria-label": label.name, onclick: () => form.select(label) },
    numberOf(label),
    el("b.name", { title: label.definition }, label.name),
    el("div.choices", {}, choices),
    notesOf(label, cell),
    label.remarks?.map((remark) => el("small.remark", {}, `⚑ ${remark}`)),
    label.answers && el("div.answers", {}, label.answers.map(answerOf)),
    canReopen && commandButton({ name: "Reopen", keys: ["r"], run: () => form.reopen() }, { className: "reopen" }),
  );
}

function notesOf(label, cell) {
  const notes = [
    label.isOpen && (label.isDisputed ? "≠ the readers differ" : "↺ reopened"),
    "settled" in label && label.settled !== cell && `settled as “${CELL_NAMES.get(label.settled)}” until you save`,
    "machine" in label && label.machine !== cell && `hilum had “${CELL_NAMES.get(label.machine)}”`,
    ...(label.evidence ?? []).map((words) => `“${words}”`),
  ];
  return el("small.notes", {}, notes.filter(Boolean).join(" · "));
}

function answerOf([reader, cell]) {
  return el("span", {}, `${reader}: `, el(`b.${classOf(cell)}`, {}, CELL_NAMES.get(cell)));
}

/** A click makes a label present, a second uncertain, and a third clears it. */
function regionsOf(form) {
  const empty = form.choices.at(-1);
  const chipOf = (column) => {
    const label = form.labelOf(column);
    const cell = form.cells[column] ?? empty;
    const isMarked = cell !== empty;
    const next = cell === 1 ? -1 : cell === -1 ? empty : 1;
    const name = isMarked ? `${label.name}, ${CELL_NAMES.get(cell)}` : label.name;
    return el(
      `button.chip.${isMarked ? classOf(cell) : ""}.${label === form.selected ? "selected" : ""}`,
      { onclick: () => form.set(label, next), title: label.definition, "aria-label": name },
      isMarked ? el("span.number", {}, CELL_SIGNS.get(cell)) : numberOf(label),
      label.name,
    );
  };
  const marked = form.labels.filter(({ column }) => form.cells[column]);
  const names = marked.map(({ name, column }) => (form.cells[column] === 1 ? name : `${name} (uncertain)`));
  const regions = form.form.regions.map(([name, columns]) => el("section", {}, el("h4", {}, name), columns.map(chipOf)));
  return [...regions, el("p.marked", {}, el("b", {}, "Marked: "), names.join(", ") || "nothing yet")];
}
