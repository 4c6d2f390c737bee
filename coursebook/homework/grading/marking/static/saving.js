// The class as the server last gave it, and the changes that have still to reach marks.csv.
// Requests go one at a time, so an older reply never replaces a newer one.

export const store = { view: null, named: false, fault: "", onChange: () => {} };
// A change is {key, seen, old, new}, and gains `refused` if the server will not take it.
export const unsaved = new Map(JSON.parse(sessionStorage.unsaved ?? "[]"));
let busy = false, again = false;

export async function ask(path, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const address = path + (store.named ? "?names=shown" : "");
  const reply = await fetch(address, { ...sent, signal: AbortSignal.timeout(30000) }).catch(() => null);
  const found = await reply?.json().catch(() => null);
  if (reply?.ok && found) return found;
  const gone = "The marking server does not answer. If it has stopped, run coursebook mark again, and copy anything listed here to the new page.";
  throw Object.assign(new Error(found?.error ?? gone), { status: reply?.status });
}

export const studentOf = key => store.view?.students.find(student => student.key === key);
const stored = (key, columns) => Object.fromEntries(Object.keys(columns).map(c => [c, studentOf(key)?.cells[c] ?? ""]));

export function cell(key, column) {
  const change = [...unsaved.values()].find(change => change.key === key && column in change.new);
  return change?.new[column] ?? studentOf(key)?.cells[column] ?? "";
}

function changed() {
  store.onChange();
  sessionStorage.unsaved = JSON.stringify([...unsaved]); // so that a reload loses nothing
}

export function set(key, seen, cells) {
  const place = `${key}/${Object.keys(cells)[0]}`;
  const change = unsaved.get(place) ?? { key, old: stored(key, cells) };
  if (change.refused?.status !== 409) delete change.refused; // a conflict waits for a choice
  unsaved.set(place, Object.assign(change, { seen, new: cells }));
  changed();
  sync();
}

export function resolve(place, keepMine) {
  const change = unsaved.get(place);
  unsaved.delete(place);
  if (keepMine) set(change.key, studentOf(change.key).version, change.new);
  else changed();
}

async function send(place, change) {
  const sent = change.new;
  try {
    const { cells } = await ask("cells", change);
    Object.assign(studentOf(change.key) ?? {}, { cells });
    if (store.view) store.view.published = false;
    if (change.new === sent) unsaved.delete(place);
    else change.old = stored(change.key, sent); // more was typed meanwhile
  } catch (error) {
    if (![409, 422].includes(error.status)) throw error;
    if (change.new === sent) change.refused = { status: error.status, why: error.message };
  }
}

export async function sync() {
  again = true;
  if (busy) return;
  busy = true;
  try {
    while (again) {
      again = false;
      for (const [place, change] of unsaved) if (!change.refused) await send(place, change);
      if (!again) store.view = await ask("class");
      store.fault = "";
      changed();
    }
  } catch (error) {
    store.fault = error.message; // the next round tries again
    changed();
  } finally {
    busy = false;
  }
}

setInterval(sync, 2500);
addEventListener("beforeunload", event => unsaved.size && event.preventDefault());
