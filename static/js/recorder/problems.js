// The page carries every message, already translated; this shows and hides them.

export function showProblem(name, shown = true, text = null) {
  const element = document.querySelector(`[data-problem="${name}"]`);
  if (text) element.textContent = text;
  element.hidden = !shown;
}

export function clearProblems() {
  for (const element of document.querySelectorAll("[data-problem]")) element.hidden = true;
}
