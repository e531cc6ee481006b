// Ties a transcript's spans to its list of key points: pointing at either lights up the other.

export function linkPoints(root) {
  const numbersOf = (element) => element?.closest("[data-points]")?.dataset.points.trim().split(" ") ?? [];
  const light = (target) => {
    const numbers = numbersOf(target);
    for (const element of root.querySelectorAll("[data-points]")) {
      element.classList.toggle("lit", numbersOf(element).some((number) => numbers.includes(number)));
    }
  };
  for (const type of ["pointerover", "focusin"]) root.addEventListener(type, ({ target }) => light(target));
  for (const type of ["pointerleave", "focusout"]) root.addEventListener(type, () => light(null));
}
