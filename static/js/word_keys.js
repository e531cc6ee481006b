// Makes a long run of words one stop for the Tab key, with the arrow keys to move along it.

export function moveWithArrows(container, words) {
  const moves = { ArrowLeft: (at) => at - 1, ArrowRight: (at) => at + 1, Home: () => 0, End: () => words.length - 1 };
  const makeCurrent = (current) => words.forEach((word) => (word.tabIndex = word === current ? 0 : -1));
  makeCurrent(words[0]);
  container.addEventListener("focusin", ({ target }) => words.includes(target) && makeCurrent(target));
  container.addEventListener("keydown", (event) => {
    const at = words.indexOf(event.target);
    if (at < 0 || !moves[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    words[moves[event.key](at)]?.focus();
  });
}
