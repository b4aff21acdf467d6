import type { Options } from "./api.ts";
import { byId, element } from "./dom.ts";

type Control = HTMLInputElement | HTMLSelectElement;

export const form = byId<HTMLFormElement>("options");

const controls = (name: string): Control[] => [...form.querySelectorAll<Control>(`[name="${name}"]`)];
const chosen = (name: string): string => controls(name)[0].value;

/** Leaves on show only what the task and the loss use. A disabled control is not sent. */
export function showRelevantOptions(): void {
  const task = chosen("task");
  const loss = task === "predictions" ? chosen("loss") : undefined;
  for (const group of form.querySelectorAll("fieldset")) {
    const lists = (words: string | undefined, word: string | undefined): boolean =>
      word !== undefined && (words ?? "").split(" ").includes(word);
    group.disabled = !lists(group.dataset.task, task) && !lists(group.dataset.loss, loss);
  }
  for (const candidate of controls("candidates")) {
    candidate.disabled = ["target", "fold", "group"].some((role) => chosen(role) === candidate.value);
    candidate.closest("label")?.toggleAttribute("hidden", candidate.disabled);
  }
}

/** Starts afresh for a new file: limits that held for the last one say nothing of this one. */
export function resetForm(columns: readonly string[], preset: Options): void {
  const keyField = byId<HTMLInputElement>("key");
  const key = keyField.value;
  form.reset();
  keyField.value = key;

  for (const select of form.querySelectorAll("[data-columns]")) {
    const none = select.matches("[required]") ? [] : [new Option("none", "")];
    select.replaceChildren(...none, ...columns.map((name) => new Option(name, name)));
  }
  const checkbox = (value: string): HTMLElement =>
    element("input", { type: "checkbox", name: "candidates", value, checked: true });
  byId("candidates").replaceChildren(...columns.map((name) => element("label", { title: name }, checkbox(name), name)));

  const called = (wanted: string): string[] => columns.filter((name) => name.toLowerCase() === wanted);
  const [target = columns[0]] = called("y");
  const values: Options = {
    target: [target],
    x: columns.filter((name) => name !== target),
    fold: called("fold"),
    group: called("group"),
    ...preset,
  };
  for (const [name, list] of Object.entries(values)) {
    for (const [position, control] of controls(name).entries()) control.value = list[position] ?? control.value;
  }
  showRelevantOptions();
}

/** The query options that the form stands for, without those left at their defaults. */
export function readOptions(): Options {
  const data = new FormData(form);
  const filled = [...data.keys()]
    .map((name) => [name, data.getAll(name) as string[]] as const)
    .filter(([name, values]) => name !== "candidates" && values.some((value) => value !== ""));
  const { task, ...options }: Options = Object.fromEntries(filled);
  const ignored = controls("candidates").filter((box) => box.matches(":enabled:not(:checked)"));
  if (ignored.length > 0) options.ignore = ignored.map((box) => box.value);
  if (options.classes) options.classes = options.classes[0].split(",").map((label) => label.trim());
  if (task[0] === "predictions") return options;
  return ["regression", "density"].includes(task[0])
    ? { family: ["wavelet"], task, ...options }
    : { family: task, ...options };
}
