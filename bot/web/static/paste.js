// Dropping a file, Ctrl+Enter and an early word on size. The form works without any of it.
"use strict";

const form = document.getElementById("paste");
const text = document.getElementById("text");
const file = document.getElementById("file");
const problem = document.getElementById("paste-problem");

form.addEventListener("submit", (event) => {
  const size = new Blob([text.value, ...file.files]).size;
  const limit = Number(form.dataset.limit);
  problem.textContent = "";
  if (size > limit) {
    problem.textContent = `That is over ${+(limit / 2 ** 20).toPrecision(3)} MB. Send the part around the first error.`;
    file.value = "";
  } else if (!text.value.trim() && !file.files[0]?.size) {
    problem.textContent = "Paste a log or choose a file first.";
  }
  problem.hidden = !problem.textContent;
  if (!problem.hidden) event.preventDefault();
});

text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dropping");
});

document.addEventListener("dragleave", () => form.classList.remove("dropping"));

document.addEventListener("drop", (event) => {
  form.classList.remove("dropping");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const one = new DataTransfer();
  one.items.add(event.dataTransfer.files[0]);
  file.files = one.files;
  text.value = "";
  form.requestSubmit();
});
