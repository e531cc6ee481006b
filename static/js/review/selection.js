// Selects words of the transcript: by arrow keys, by dragging, or by clicking the first and then the last.

const ENDS_A_PHRASE = /[.,;:?!]$/;

export class Selection {
  #anchor = null;
  #focus = null;

  // `startingWord` says where the arrow keys begin when nothing is selected.
  constructor(root, startingWord, onChange) {
    Object.assign(this, { root, startingWord, onChange });
    root.addEventListener("click", ({ target }) => this.#click(target.closest(".word")));
  }

  get words() {
    return [...this.root.querySelectorAll(".word")];
  }

  // A half-open range of word indices, or null.
  get span() {
    return this.#anchor === null ? null : [Math.min(this.#anchor, this.#focus), Math.max(this.#anchor, this.#focus) + 1];
  }

  select(anchor, focus = anchor) {
    [this.#anchor, this.#focus] = [anchor, focus];
    this.paint();
  }

  paint() {
    const [start, end] = this.span ?? [0, 0];
    const { words } = this;
    words.forEach((word, index) => word.classList.toggle("selected", start <= index && index < end));
    this.onChange(words.slice(start, end));
  }

  onKey({ key, shiftKey, altKey, ctrlKey }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const { words } = this;
    if (!step || !words.length) return false;
    const focus = this.#focus === null ? this.startingWord() : this.#move(words, step, altKey || ctrlKey, shiftKey);
    this.select(shiftKey ? (this.#anchor ?? focus) : focus, focus);
    words[focus].scrollIntoView({ block: "nearest" });
    return true;
  }

  // A jump lands on the first word of a phrase, or on its last when a selection is growing forwards.
  #move(words, step, jumps, isExtending) {
    const before = isExtending && step > 0 ? 0 : 1;
    let index = this.#focus + step;
    while (jumps && words[index] && !ENDS_A_PHRASE.test(words[index - before]?.textContent)) index += step;
    return Math.max(0, Math.min(index, words.length - 1));
  }

  #click(word) {
    const dragged = getSelection();
    const touched = dragged.isCollapsed ? [] : this.words.filter((each) => dragged.containsNode(each, true));
    const indexOf = (each) => Number(each.dataset.index);
    if (touched.length > 1) {
      dragged.removeAllRanges();
      this.select(indexOf(touched[0]), indexOf(touched.at(-1)));
    } else if (word) {
      const hasFirstWord = this.#anchor !== null && this.#anchor === this.#focus;
      this.select(hasFirstWord ? this.#anchor : indexOf(word), indexOf(word));
    }
  }
}
