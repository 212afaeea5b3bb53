// A question lives in the history entry of its answer, so signing in from there steps back to that entry.
"use strict";

const form = document.querySelector("form[action='/sign-in']");

form.addEventListener("submit", async (event) => {
  if (form.elements.back.value !== "/?asked" || history.length < 2) return;
  event.preventDefault();
  const request = { method: "POST", body: new URLSearchParams(new FormData(form)) };
  const response = await fetch("/sign-in", request).catch(() => null);
  if (response?.ok) return history.back();
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const problem = page.querySelector("[role=alert]")?.textContent ?? "That could not be sent. Try again.";
  Object.assign(document.getElementById("why"), { className: "notice", role: "alert", textContent: problem });
});
