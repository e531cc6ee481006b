// Handing in a file. XMLHttpRequest, because fetch cannot report an upload's progress.

import { csrfToken } from "../server.js";
import { clearProblems, showProblem } from "./problems.js";

export function handleUpload(form, url, onStored) {
  const progress = form.querySelector("progress");
  const setBusy = (busy) => {
    progress.hidden = !busy;
    form.querySelector("button").disabled = busy;
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearProblems();
    if (form.recording.files[0].size > Number(form.dataset.maxBytes)) return showProblem("too-large");
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", csrfToken);
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onloadend = () => {
      setBusy(false);
      if (request.status === 204) onStored();
      else showProblem(request.response?.error ? "refused" : "not-sent", true, request.response?.error);
    };
    setBusy(true);
    request.send(new FormData(form));
  });
}
