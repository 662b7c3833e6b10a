// The report, in which a reader selects words and says what they are. report_text.py gives each word its place.

const CERTAINTIES = [["present", "p"], ["uncertain", "u"], ["absent", "x"], ["hypothetical", "h"]];
const OTHER_KINDS = [
  ["anatomy", "site", "t"],
  ["location", "side", "e"],
  ["adjective", "adjective", "j"],
  ["prior", "earlier size or grade", "o"],
  ["distance", "distance of a tip", "d"],
  ["advice", "advice", "v"],
];
const WORD_SELECTOR = "[data-sentence]";

class ReportPane {
  text = el("div");
  menu = el("div.word-menu", { hidden: true, onmouseup: (event) => event.stopPropagation() });
  element = el("div.report-pane", { onmouseup: (event) => this.takeSelection(event) }, this.text, this.menu);
  chosen = [];

  constructor(onCorrect, onRefusal) {
    this.onCorrect = onCorrect;
    this.onRefusal = onRefusal;
  }

  show(report, isSameCase) {
    this.report = report;
    this.choose([]);
    const body = el("div", { innerHTML: report.html }); // which the server has escaped
    const relations = report.relations.map(([feature, sources]) => el("div", {}, el("b", {}, feature), ` ← ${sources}`));
    const details = (summary, content) => el("details", {}, el("summary", {}, summary), content);
    fill(
      this.text,
      report.warning && el("p.warning", {}, report.warning),
      body,
      report.isMarked && this.legend(),
      relations.length > 0 && details("What describes each finding", relations),
      report.stored && details("The report as it is stored, with its markup", el("pre", {}, report.stored)),
    );
    this.words = [...body.querySelectorAll(WORD_SELECTOR)];
    this.element.classList.toggle("correctable", report.isCorrectable);
    if (!isSameCase) this.element.scrollTop = 0;
  }

  legend() {
    return el(
      "p.legend",
      {},
      CERTAINTIES.map(([certainty]) => el(`mark.${certainty}`, {}, certainty)),
      el("u", {}, "site, side or adjective"),
      el("span.aside", {}, "not about this film"),
      this.report.isCorrectable && el("span", {}, "Click or select words to correct them, or press ", el("kbd", {}, "C")),
    );
  }

  get isChoosing() {
    return this.chosen.length > 0;
  }

  /** Begin at the first finding, for a reader who has no mouse in hand. */
  start() {
    const first = this.words.find((word) => word.matches("mark")) ?? this.words[0];
    if (first) this.choose([first]);
  }

  /** While words are chosen, these take the place of the page's. */
  commands() {
    const mark = (kind, name, key) => ({ name, kind, keys: [key], run: () => this.correct(kind) });
    const move = (name, key, run) => ({ name, keys: [key], repeats: true, run });
    return {
      certainties: CERTAINTIES.map(([certainty, key]) => mark(certainty, certainty, key)),
      others: [...OTHER_KINDS.map((kind) => mark(...kind)), mark(null, "nothing", "Backspace")],
      moves: [
        move("The next word", "ArrowRight", () => this.step(1)),
        move("The word before", "ArrowLeft", () => this.step(-1)),
        move("The next finding", "ArrowDown", () => this.step(1, "mark")),
        move("The finding before", "ArrowUp", () => this.step(-1, "mark")),
        move("Add the next word", "Shift+ArrowRight", () => this.extend()),
        move("Close", "Escape", () => this.choose([])),
      ],
      links: this.features().map((feature, position) => ({
        name: feature.textContent,
        keys: [String(position + 1)],
        isLinked: this.linkedStarts().includes(feature.dataset.start),
        run: () => this.toggleLink(feature),
      })),
    };
  }

  step(direction, selector = WORD_SELECTOR) {
    const place = this.words.indexOf(this.chosen[0]);
    const others = direction > 0 ? this.words.slice(place + 1) : this.words.slice(0, place).reverse();
    const word = others.find((other) => other.matches(selector));
    if (word) this.choose([word]);
  }

  extend() {
    const next = this.words[this.words.indexOf(this.chosen.at(-1)) + 1];
    if (next?.dataset.sentence === this.chosen[0].dataset.sentence) this.choose([...this.chosen, next]);
  }

  takeSelection(event) {
    if (!this.report.isCorrectable) return;
    const selection = getSelection();
    const clicked = event.target.closest(WORD_SELECTOR);
    const words = selection.isCollapsed ? [clicked].filter(Boolean) : wordsIn(selection.getRangeAt(0), this.words);
    const isOneSentence = words.every((word) => word.dataset.sentence === words[0].dataset.sentence);
    const isSetAside = !words.length && event.target.closest(".report .aside");
    this.onRefusal(
      (!isOneSentence && "Select words of one sentence.") ||
        (isSetAside && "hilum does not label that sentence. If it states a finding of this film, add the label."),
    );
    this.choose(isOneSentence ? words : []);
    if (words.length) selection.removeAllRanges();
  }

  /** The other findings of the sentence, which the chosen mark may describe. */
  features() {
    if (this.chosen.length !== 1 || !this.chosen[0].dataset.kind) return [];
    const [word] = this.chosen;
    return this.words.filter((w) => w !== word && w.matches("mark") && w.dataset.sentence === word.dataset.sentence);
  }

  linkedStarts() {
    return this.chosen[0].dataset.about.split(" ").filter(Boolean);
  }

  toggleLink(feature) {
    const starts = new Set(this.linkedStarts());
    if (!starts.delete(feature.dataset.start)) starts.add(feature.dataset.start);
    this.correct(this.chosen[0].dataset.kind, [...starts].map(Number));
  }

  correct(kind, about = null) {
    const { sentence, start } = this.chosen[0].dataset;
    const { end } = this.chosen.at(-1).dataset;
    this.choose([]);
    this.onCorrect({ sentence: Number(sentence), start: Number(start), end: Number(end), kind, about });
  }

  choose(words) {
    for (const word of this.chosen) word.classList.remove("chosen");
    for (const word of words) word.classList.add("chosen");
    this.chosen = words;
    this.menu.hidden = !words.length;
    if (words.length) this.drawMenu();
  }

  drawMenu() {
    const { certainties, others, links } = this.commands();
    const kindNow = this.chosen.length === 1 && this.chosen[0].dataset.kind;
    const group = (heading, commands) => {
      const isOn = (command) => command.isLinked ?? command.kind === kindNow;
      const buttons = commands.map((command) => commandButton(command, { "aria-pressed": isOn(command) }));
      return commands.length > 0 && el("div", { role: "group", "aria-label": heading }, el("h4", {}, heading), buttons);
    };
    fill(this.menu, group("A finding", certainties), group("Or", others), group("Describes or suggests", links));
    const word = this.chosen.at(-1);
    const left = clamp(word.offsetLeft, 0, this.element.clientWidth - this.menu.offsetWidth);
    Object.assign(this.menu.style, { left: `${left}px`, top: `${word.offsetTop + word.offsetHeight + 6}px` });
    this.menu.scrollIntoView({ block: "nearest" });
    word.scrollIntoView({ block: "nearest" });
  }
}

/** Those of which the range holds at least one character. */
function wordsIn(range, words) {
  return words.filter((word) => {
    if (!range.intersectsNode(word)) return false;
    const part = new Range();
    part.selectNodeContents(word);
    if (word.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (word.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    return part.toString() !== "";
  });
}
