// Asks without leaving the page, so that Back and Reload work. The form also works without any of this.
// A question that was asked lives in one place, its entry in this tab's history, and the page is drawn from that.
// The form only ever holds the next question. The server keeps nothing, and is asked again when you come back.
"use strict";

const ANSWER_ADDRESS = "/?asked";
const byId = (id) => document.getElementById(id);
const [form, box, chooser] = ["paste", "text", "file"].map(byId);
let pending = null;

function say(problem) {
  byId("paste-problem").textContent = problem;
  byId("paste-problem").hidden = !problem;
}

function attach(files) {
  const chosen = new DataTransfer();
  for (const file of files) chosen.items.add(file);
  chooser.files = chosen.files;
  const { length } = chosen.files;
  byId("attached").hidden = !length;
  chooser.hidden = length > 0;
  byId("attached-name").textContent = [...chosen.files].map((file) => file.name).join(", ");
  byId("detach").textContent = length > 1 ? "Remove the files" : "Remove the file";
}

function keepDraft() {
  history.replaceState({ ...history.state, draft: box.value }, "");
}

const filesOf = (question) => question.files.map(({ name, bytes }) => new File([bytes], name));

function requestFor(question) {
  if (!question) return {};
  const body = new FormData();
  body.append("text", question.text);
  for (const file of filesOf(question)) body.append("file", file);
  return { method: "POST", body };
}

function working(words) {
  byId("working").hidden = !words;
  byId("working-words").textContent = words;
  form.ariaBusy = words ? "true" : null;
}

// Returns a question's page, or the first page for none, or nothing once it has said why not.
async function load(question) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const names = question?.files.map((file) => file.name).join(", ");
  say("");
  working(question ? `${names ? `Reading ${names}` : "Looking for the fix"}… ${form.dataset.slow}` : "");
  try {
    const response = await fetch("/", { ...requestFor(question), signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok) return page;
    say(page.querySelector("[role=alert]")?.textContent ?? `The server answered with status ${response.status}.`);
  } catch {
    if (!signal.aborted) say("That could not be sent. Check the connection, and try again.");
  } finally {
    if (!signal.aborted) working("");
  }
}

// The form stays as it is, with whatever was typed meanwhile.
function show(page) {
  document.title = page.title;
  box.rows = page.getElementById("text").rows;
  for (const id of ["top", "above", "below"]) byId(id).replaceWith(page.getElementById(id));
  byId("edit")?.toggleAttribute("hidden", !history.state?.question);
  if (document.activeElement !== box || !box.value) (byId("verdict") ?? box).focus({ preventScroll: true });
}

async function showEntry() {
  const page = await load(history.state?.question);
  if (page) show(page);
}

function enter(question, page) {
  try {
    history.pushState({ question, draft: box.value }, "", question ? ANSWER_ADDRESS : "/");
  } catch {
    history.pushState(null, "", "/"); // over what this browser keeps in its history
  }
  show(page);
  scrollTo(0, 0);
}

async function ask(text, files) {
  const limit = Number(form.dataset.limit);
  if (new Blob([text, ...files]).size > limit) {
    return say(`That is over ${+(limit / 2 ** 20).toPrecision(3)} MB. Send the part around the first error.`);
  }
  if (!text.trim() && !files.some((file) => file.size)) return say("Paste a log or choose a file first.");
  // Their bytes, since a File in the history cannot be read once the page has been left.
  const reading = files.map(async (file) => ({ name: file.name, bytes: await file.arrayBuffer() }));
  const question = { text, files: await Promise.all(reading).catch(() => null) };
  if (!question.files) return say("That file cannot be read. Choose it again.");
  const page = await load(question);
  if (!page) return;
  if (box.value === text) box.value = "";
  attach([...chooser.files].filter((file) => !files.includes(file)));
  keepDraft();
  enter(question, page);
}

async function startAnother() {
  const page = byId("verdict") && (await load(null));
  if (page) enter(null, page);
  box.focus();
}

function editQuestion() {
  const { question } = history.state;
  box.value = [question.text, box.value].filter(Boolean).join("\n");
  attach(filesOf(question));
  box.focus();
}

addEventListener("popstate", () => {
  if (history.state || !location.hash) showEntry();
});

addEventListener("pageshow", () => {
  attach([]);
  box.value ||= history.state?.draft ?? "";
  if (history.state?.question) showEntry();
});

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("action") !== "/") return;
  event.preventDefault();
  ask(event.target.elements.text.value, event.target === form ? [...chooser.files] : []);
});

box.addEventListener("change", keepDraft);
chooser.addEventListener("change", () => attach([...chooser.files]));

document.addEventListener("click", (event) => {
  if (event.target.id === "edit") editQuestion();
  if (event.target.id === "detach") {
    attach([]);
    chooser.focus();
  }
  if (event.target.closest("a[href='/']") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    startAnother();
  }
});

box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

document.addEventListener("paste", ({ clipboardData }) => {
  if (!clipboardData.files.length || clipboardData.getData("text/plain")) return;
  attach([...chooser.files, ...clipboardData.files]);
  box.focus();
  form.scrollIntoView({ block: "nearest" });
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
  ask(box.value, [...chooser.files, ...event.dataTransfer.files]);
});
