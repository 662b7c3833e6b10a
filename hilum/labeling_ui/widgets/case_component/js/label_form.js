// A case's cells, and the keys that change them. label_views.js draws them.

const CELL_NAMES = new Map([[1, "present"], [-1, "uncertain"], [0, "absent"], [null, "not said"]]);
const CELL_KEYS = new Map([[1, ["p"]], [-1, ["u"]], [0, ["x"]], [null, ["Backspace", "Delete"]]]);
const SECOND_DIGIT_MILLISECONDS = 1500;
const MOST_MATCHES = 6;

class LabelForm {
  search = el("input", { type: "search", placeholder: "Add a label   /", "aria-label": "Add a label" });
  matchList = el("div.matches", { role: "listbox" });
  list = el("div.labels");
  definition = el("div.definition");
  element = el("div.form", {}, el("div.search", {}, this.search, this.matchList), this.list, this.definition);

  constructor(onChange, onReopen) {
    this.onChange = onChange;
    this.onReopen = onReopen;
    this.search.oninput = () => this.drawMatches(0);
    this.search.onblur = () => this.clearSearch();
    this.search.onkeydown = (event) => this.keyInSearch(event);
  }

  /** `isSameCase` keeps the rows and the place, and gives a row to each label that has changed. */
  show(form, isSameCase) {
    const before = this.cells;
    Object.assign(this, { form, labels: form.labels, cells: { ...form.cells } });
    this.labels.forEach((label, position) => (label.number = position + 1));
    this.choices = form.isImage ? [1, -1, 0] : [1, -1, 0, null];
    const needsRow = (label) =>
      this.cells[label.column] ||
      ("machine" in label && label.machine !== this.cells[label.column]) ||
      (isSameCase && before[label.column] !== this.cells[label.column]);
    const contested = this.labels.filter((label) => label.answers);
    const rows = [...contested, ...this.labels.filter(needsRow)].map((label) => label.column);
    this.rows = new Set([...(isSameCase ? this.rows : []), ...rows].filter((column) => this.labelOf(column)));
    this.selected = this.labels.find((label) => label.isOpen);
    this.digits = null;
    this.search.disabled = form.isLocked;
    this.draw();
    if (!isSameCase) this.list.scrollTop = 0;
  }

  labelOf(column) {
    return this.labels.find((label) => label.column === column);
  }

  get denials() {
    return this.labels.filter(({ column }) => this.cells[column] === 0 && !this.rows.has(column));
  }

  /** In the order in which they are drawn. A label that was chosen by its number is shown while it is selected. */
  get shownLabels() {
    if (this.form.isBlank) return this.form.regions.flatMap(([, columns]) => columns.map((c) => this.labelOf(c)));
    const shown = [...[...this.rows].map((column) => this.labelOf(column)), ...(this.isUnfolded ? this.denials : [])];
    return this.selected && !shown.includes(this.selected) ? [...shown, this.selected] : shown;
  }

  commands() {
    const setters = this.choices.map((cell) => ({
      name: `Mark it ${CELL_NAMES.get(cell)}`,
      keys: CELL_KEYS.get(cell),
      run: () => this.selected && this.change({ [this.selected.column]: cell }),
    }));
    return [
      { name: "Choose the label with that number", keys: [..."0123456789"], keysAs: "1 2 …", run: (key) => this.type(key) },
      { name: "The next label", keys: ["ArrowDown", "j"], repeats: true, run: () => this.move(1) },
      { name: "The label before", keys: ["ArrowUp", "k"], repeats: true, run: () => this.move(-1) },
      ...setters,
      { name: "Add a label by its name", keys: ["/"], run: () => this.search.focus() },
      !this.form.isBlank && { name: "Unfold or fold the denials", keys: ["d"], run: () => this.toggleDenials() },
      this.form.readers && { name: "Reopen the label", keys: ["r"], run: () => this.reopen() },
    ];
  }

  /** As `LabelForm.changed` in review/form.py: the normal label goes with the first abnormality, and returns. */
  change(changes) {
    if (this.form.isLocked) return;
    const isAbnormal = () => this.labels.some((label) => label.isAbnormal && this.cells[label.column]);
    const wasAbnormal = isAbnormal();
    Object.assign(this.cells, changes);
    const { normal } = this.form;
    if (normal && !(normal in changes) && isAbnormal() !== wasAbnormal) {
      this.cells[normal] = wasAbnormal ? 1 : this.choices.at(-1);
      this.rows.add(normal);
    }
    for (const column of Object.keys(changes)) this.rows.add(column);
    this.digits = null;
    this.draw();
    this.onChange();
  }

  set(label, cell) {
    this.selected = label;
    this.change({ [label.column]: cell });
  }

  select(label) {
    this.selected = label;
    this.draw();
  }

  /** 1 and then 2 choose the first label and then the twelfth. */
  type(digit) {
    const goesOn = this.digits && performance.now() - this.digits.at < SECOND_DIGIT_MILLISECONDS;
    const longer = goesOn && this.digits.text + digit;
    const text = longer && this.labels[Number(longer) - 1] ? longer : digit;
    this.digits = { text, at: performance.now() };
    this.select(this.labels[Number(text) - 1]);
  }

  move(step) {
    const shown = this.shownLabels;
    this.digits = null;
    this.select(shown[clamp(shown.indexOf(this.selected) + step, 0, shown.length - 1)]);
  }

  toggleDenials() {
    this.isUnfolded = !this.isUnfolded;
    this.draw();
  }

  reopen() {
    if (this.selected && !this.selected.isOpen) this.onReopen(this.selected.column);
  }

  draw() {
    fill(this.list, this.form.isBlank ? regionsOf(this) : rowsOf(this));
    const label = this.selected;
    fill(this.definition, label && el("b", {}, `${label.name}. `), label?.definition);
    this.list.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  }

  keyInSearch(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) this.drawMatches(clamp(this.match + step, 0, this.matches.length - 1));
    if (event.key === "Enter" && this.matches?.[this.match]) this.add(this.matches[this.match]);
    if (step || event.key === "Enter") event.preventDefault();
  }

  add(label) {
    this.search.blur();
    this.set(label, 1);
  }

  clearSearch() {
    this.search.value = "";
    this.drawMatches(0);
  }

  drawMatches(match) {
    this.match = match;
    this.matches = matchingLabels(this.labels, this.search.value).slice(0, MOST_MATCHES);
    const options = this.matches.map((label, position) => {
      const properties = { role: "option", "aria-selected": position === match, onmousedown: () => this.add(label) };
      return el("div", properties, numberOf(label), label.name);
    });
    fill(this.matchList, options, this.search.value && !options.length && el("div", {}, "No label of this task matches."));
  }
}

/** Best first: by the start of the name, the start of any word, its initials, or any part. */
function matchingLabels(labels, typed) {
  const wanted = typed.trim().toLowerCase();
  if (!wanted) return [];
  const rank = (label) => {
    const name = label.name.toLowerCase();
    const words = name.split(/[^\p{L}\d]+/u);
    const initials = words.map((word) => word[0]).join("");
    const startsAWord = words.some((word) => word.startsWith(wanted));
    return [name.startsWith(wanted), startsAWord, initials.startsWith(wanted), name.includes(wanted)].indexOf(true);
  };
  return labels.filter((label) => rank(label) >= 0).sort((one, other) => rank(one) - rank(other));
}
