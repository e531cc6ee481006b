// Reviewing one key point across the class.

import "../results/clips.js";
import { choose, chooseNeighbour, chosen, connect, replaceContent } from "./controls.js";
import { save } from "./saving.js";

const list = document.querySelector("[data-key-point]");

const subjectOf = (row) => ({
  url: row.dataset.url,
  stamp: row.dataset.stamp,
  receive({ stamp, parts }) {
    this.stamp = stamp;
    replaceContent(row, parts.row);
  },
  reveal: () => choose(row),
});

if (list) {
  const subjects = new Map([...list.children].map((row) => [row, subjectOf(row)]));
  const change = (action, fields) => save(subjects.get(chosen()), { action, key_point: list.dataset.keyPoint, ...fields });

  connect({
    setVerdict: ({ dataset }) => change("verdict", { verdict: dataset.verdict }),
    accept: () => change("accept"),
    decline: () => change("confirm"),
    confirm() {
      change("confirm");
      if (!chooseNeighbour(1)) document.querySelector(".across + nav a:last-child")?.focus();
    },
  });
  choose(list.firstElementChild, { scroll: false });
}
