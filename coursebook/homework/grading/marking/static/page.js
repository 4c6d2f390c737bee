// Draws one student's answer to one question, and turns clicks and keys into changes.
import { ask, cell, resolve, set, store, studentOf, sync, unsaved } from "./saving.js";

const $ = id => document.getElementById(id);
const COMMENT_KEYS = "qwertyuio", fetched = new Map(), drawn = new Map();
let here = null; // {key, name, work, named}: what is on the screen, and so what a key marks
let queue = Promise.resolve(), trouble = "";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
// Actions wait their turn, so a key pressed straight after "next" marks the next student.
const act = action => (queue = queue.then(action).then(() => (trouble = ""), error => (trouble = error.message)).then(draw));
const button = (properties, action, ...children) => make("button", { ...properties, onclick: () => act(action) }, ...children);
const say = (id, text) => $(id).textContent !== text && ($(id).textContent = text);
const round = number => String(Math.round(number * 100) / 100);
const letter = index => String.fromCharCode(97 + index);

function fill(id, contents, build) { // only when they change, so that focus and selection stay
  if (drawn.get(id) === JSON.stringify(contents)) return;
  drawn.set(id, JSON.stringify(contents));
  const focused = document.activeElement.id;
  $(id).replaceChildren(...contents.map(build));
  if (focused) $(focused)?.focus({ preventScroll: true });
}

const asked = () => here.work.questions[here.name];
const value = column => cell(here.key, column);
const save = cells => set(here.key, here.work.version, cells);
const takers = (name = here.name) => store.view.students.filter(student => name in student.points);
const isOpen = (student, name = here.name) => (student.points[name] === null || student.held) && !student.excused && (!cell(student.key, name) || student.stale.includes(name));
const inTurn = () => { const all = takers(), at = all.findIndex(s => s.key === here.key); return [...all.slice(at + 1), ...all.slice(0, at + 1)]; };
const lines = () => value(`${here.name} comment`).split("\n").map(line => line.trim()).filter(Boolean);
const toggleComment = text => save({ [`${here.name} comment`]: (lines().includes(text) ? lines().filter(line => line !== text) : [...lines(), text]).join("\n") });

function workOf({ key, version }) {
  const place = [key, version, store.named].join();
  if (!fetched.has(place)) fetched.set(place, ask(`answers/${key}`).catch(error => { fetched.delete(place); throw error; }));
  return fetched.get(place);
}

async function go(key, name = here.name) {
  const student = takers(name).find(s => s.key === key) ?? takers(name).find(s => isOpen(s, name)) ?? takers(name)[0];
  const freeze = frozen => document.querySelectorAll("textarea, [inputmode]").forEach(box => (box.readOnly = frozen));
  freeze(true); // or words meant for the next student would go to the last
  const named = store.named, work = await workOf(student).finally(() => freeze(false));
  if (here?.key !== student.key || here.name !== name) scrollTo(0, 0);
  here = { key: student.key, name, work, named };
  history.replaceState(null, "", `#${name}/${here.key}`);
  const nothing = work.status === "graded" ? "No answer was found. It may be elsewhere in the notebook." : `Nothing was graded: the submission is listed as ${work.status}.`;
  $("answer").innerHTML = asked().html || `<p><em>${nothing}</em></p>`; // the server has cleaned it
  await showNotebook(!$("notebook").hidden);
  for (const soon of [inTurn()[0], inTurn().find(s => isOpen(s))]) if (soon) workOf(soon).catch(() => {});
}

async function showNotebook(shown) {
  $("notebook").replaceChildren();
  $("notebook").hidden = !($("open").ariaExpanded = shown);
  if (shown) $("notebook").innerHTML = (await ask(`notebook/${here.key}`)).html || "There is no notebook.";
}

function ticks() { // each rubric item's points; none if the mark is not their sum
  const given = Object.fromEntries([...value(`${here.name} rubric`).matchAll(/\b([a-z])=(\d*\.?\d+)/g)].map(m => [m[1], +m[2]]));
  const all = asked().rubric.map((_, index) => given[letter(index)] ?? 0);
  return Math.abs(all.reduce((a, b) => a + b, 0) - value(here.name).replace(",", ".")) < 0.006 ? all : all.map(() => 0);
}

function setMark(mark, items = []) {
  const ticked = items.map((points, index) => points ? `${letter(index)}=${points}` : "").filter(Boolean).join(" ");
  save({ [here.name]: mark, [`${here.name} rubric`]: ticked });
}

function tick(index, share) {
  const items = ticks(), points = +(asked().rubric[index][1] * share).toFixed(4);
  items[index] = items[index] === points ? 0 : points;
  setMark(items.some(Boolean) ? String(Math.min(round(items.reduce((a, b) => a + b)), asked().points)) : "", items);
}

const keepComment = (text, keep) => ask("comments", { question: here.name, text, keep }).then(sync);

function drawProblems() {
  const fault = store.fault || trouble, failed = [...unsaved].filter(([, change]) => change.refused || store.fault);
  const problems = failed.map(([place, { key, new: cells, refused }]) => {
    const [[column, text]] = Object.entries(cells);
    return { place, ...refused, text: `Not saved: ${studentOf(key)?.label ?? "a student"}, ${column} “${text}”. ${refused?.why ?? "It will be tried again."}` };
  });
  if (fault) problems.unshift({ text: fault });
  if (store.view?.undone) problems.push({ undone: true, text: `Cells saved here have since been cleared or set back in marks.csv (${store.view.undone}). A spreadsheet does that when it saves an older copy.` });
  const settle = putBack => () => ask("undone", { putBack }).then(sync);
  fill("problems", problems, ({ text, place, status, undone }) => make("p", {}, text, ...(
    undone ? [button({}, settle(true), "Put them back"), button({}, settle(false), "Leave them")]
    : status === 409 ? [button({}, () => resolve(place, true), "Use mine"), button({}, () => resolve(place, false), "Keep what is there")]
    : status ? [button({}, () => resolve(place, false), "Discard")] : [])));
  say("saved", failed.length ? "Not saved" : unsaved.size ? "Saving…" : fault ? "" : "All saved");
  $("saved").className = failed.length ? "failed" : "";
}

function drawClass() {
  const { assignment, questions, notices, published } = store.view, all = takers();
  const left = name => takers(name).filter(student => isOpen(student, name)).length;
  const option = ([value, text]) => make("option", { value }, text);
  say("assignment", document.title = `Marking ${assignment}`);
  fill("question", questions.map(q => [q.name, `${q.name}. ${q.title} (${left(q.name) ? `${left(q.name)} to mark` : q.written ? "marked" : "automatic"})`]), option);
  fill("student", all.map(s => [s.key, `${s.label}: ${s.excused ? "excused" : s.stale.includes(here.name) ? "mark again" : s.held ? "on hold" : cell(s.key, here.name) || (s.points[here.name] ?? "not marked")}`]), option);
  $("question").value = here.name;
  $("student").value = here.key;
  Object.assign($("bar"), { max: all.length || 1, value: all.length - left(here.name) });
  say("progress", `${$("bar").value} of ${all.length} marked`);
  say("finished", left(here.name) ? "" : questions.some(q => left(q.name)) ? "This question is marked." : "Everything is marked.");
  say("published", published && !unsaved.size ? "grades.csv, the feedback and the uploads are up to date." : "grades.csv, the feedback and the uploads will be rewritten when you pause.");
  fill("notices", notices, text => make("li", {}, text));
}

function drawStudent(student) {
  const { name, work } = here, question = asked(), written = question.rubric.length > 0, items = ticks();
  say("title", `${student.label} · ${question.title}`);
  const stale = student.stale.includes(name) ? ["This answer has changed since it was marked. Give a mark again, even if it is the same."] : [];
  const held = student.held ? ["Their work may be in a file that was not read or matched. Nothing is uploaded for them until you grade it or give a mark."] : [];
  fill("notes", [...held, ...stale, ...work.notes], text => make("li", {}, text));
  $("answer").hidden = !written && work.status === "graded";
  $("model").parentNode.hidden = !written;
  say("model", question.model);
  const automatic = Object.entries(work.questions).filter(([, q]) => !q.rubric.length);
  fill("results", automatic.map(([n, q]) => [n, q, student.points[n], n === name]), ([n, q, points, open]) =>
    make("details", { open, className: points < q.points ? "short" : "" },
      make("summary", {}, `${n}. ${q.title}: ${points ?? "?"} of ${q.points}${points === q.automatic ? "" : " (overruled)"}`),
      make("ul", {}, ...q.verdicts.map(text => make("li", {}, text)))));
  fill("rubric", question.rubric.map((item, i) => [...item, items[i]]), ([text, most, got], i) => make("div", { className: "choice" },
    button({ id: `item-${i + 1}`, ariaPressed: got > 0 }, () => tick(i, 1), make("kbd", {}, i + 1), text, make("b", {}, `${got ? round(got) : "–"} / ${most}`)),
    button({ id: `half-${i + 1}`, ariaPressed: got > 0 && got === most / 2, ariaLabel: `½ of item ${i + 1}` }, () => tick(i, 0.5), "½")));
  fill("comments", (store.view.comments[name] ?? []).map(text => [text, lines().includes(text)]), ([text, used], i) => make("div", { className: "choice" },
    button({ id: `comment-${COMMENT_KEYS[i] ?? i}`, ariaPressed: used }, () => toggleComment(text),
      COMMENT_KEYS[i] ? make("kbd", {}, COMMENT_KEYS[i].toUpperCase()) : "", text),
    button({ ariaLabel: `Forget the saved comment: ${text}` }, () => keepComment(text, false), "×")));
  const boxes = { mark: name, comment: `${name} comment`, penalty: "penalty", overall: "comment" };
  for (const [id, column] of Object.entries(boxes)) if ($(id).value.trim() !== value(column).trim()) $(id).value = value(column);
  $("mark").placeholder = question.automatic ?? "";
  $("excused").checked = unsaved.has(`${here.key}/excused`) ? !!value("excused") : student.excused;
  $("keep").disabled = !lines().length;
  say("most", `of ${question.points}`);
  say("clearing", written ? "Clear" : "Undo overruling");
  say("how", !written ? `Scored automatically: ${question.automatic ?? "no score"}. A mark here overrules that.`
    : value(`${name} rubric`) && value(name) && !items.some(Boolean) ? "The typed mark counts, in place of the earlier ticks." : "");
  say("total", student.excused ? "excused" : `${student.total} of ${student.maximum}${Object.values(student.points).includes(null) ? " so far" : ""}`);
}

function draw() {
  drawProblems();
  const student = here && studentOf(here.key);
  $("main").hidden = !student;
  if (student) drawClass(), drawStudent(student);
}

store.onChange = () => {
  draw();
  if (!store.view?.students.length || store.fault) return;
  if (here && studentOf(here.key)?.version === here.work.version && here.named === store.named) return;
  const { questions } = store.view, [name, key] = location.hash.slice(1).split("/");
  const first = questions.find(q => q.name === name) ?? questions.find(q => q.written) ?? questions[0];
  act(() => go(here?.key ?? key, here?.name ?? first.name));
};

const actions = {
  previous: () => go(inTurn().at(-2)?.key),
  next: () => go(inTurn()[0].key),
  unmarked: () => {
    const name = [here.name, ...store.view.questions.map(q => q.name)].find(n => takers(n).some(s => isOpen(s, n)));
    return name && go(name === here.name ? inTurn().find(s => isOpen(s)).key : null, name);
  },
  open: () => showNotebook($("notebook").hidden),
  full: () => setMark(String(asked().points), asked().rubric.map(([, points]) => points)),
  zero: () => setMark("0"),
  clear: () => setMark(""),
  keep: () => keepComment(lines().at(-1), true),
};
for (const [id, action] of Object.entries(actions)) $(id).onclick = () => act(action);
$("question").onchange = ({ target: { value } }) => { $("question").blur(); act(() => go(here.key, value)); };
$("student").onchange = ({ target: { value } }) => { $("student").blur(); act(() => go(value)); };
$("names").onchange = () => { store.named = $("names").checked; sync(); };
$("mark").oninput = () => save({ [here.name]: $("mark").value, [`${here.name} rubric`]: value(`${here.name} rubric`) });
$("comment").oninput = () => save({ [`${here.name} comment`]: $("comment").value });
$("penalty").oninput = () => save({ penalty: $("penalty").value });
$("overall").oninput = () => save({ comment: $("overall").value });
$("excused").onchange = () => save({ excused: $("excused").checked ? "yes" : "" });

addEventListener("keydown", event => {
  const { target, key } = event;
  if (target.matches("textarea, select, input[inputmode]")) {
    if (key === "Escape" || (key === "Enter" && target.matches("input"))) target.blur();
    return;
  }
  if (!here || !$("keys").checked || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const pressed = /^Digit(\d)$/.exec(event.code)?.[1] ?? key.toLowerCase(); // Shift+1 is not "1"
  if (!/^[a-z\d]$/.test(pressed)) return;
  event.preventDefault();
  const control = document.querySelector(`[data-key="${pressed}"]`), index = pressed - 1;
  if (control?.matches("input, textarea")) return control.focus(), control.id === "mark" && control.select();
  act(() => {
    if (control) return control.disabled || actions[control.id]();
    if (asked().rubric[index]) return tick(index, event.shiftKey ? 0.5 : 1);
    const text = store.view.comments[here.name]?.[COMMENT_KEYS.indexOf(pressed)];
    if (text) toggleComment(text);
  });
});
sync();
