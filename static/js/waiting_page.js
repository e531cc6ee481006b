import { waitForResult } from "./waiting.js";

waitForResult(document.querySelector("[data-waiting]"));
