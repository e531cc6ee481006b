import { keepForm } from "./kept_form.js";

keepForm();

// A preview is of one file and one owner.
document.addEventListener("change", () => document.querySelector("[data-outcome]")?.remove());
