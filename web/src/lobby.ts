// The form, the progress and the problems that come before the scene.
import { Joining, type Page, type Seat } from "../bindings/lissom.js";
import { element, sentence } from "./dom";
import { type Identity, identify, keep, latest, linkCode, returning } from "./identity";

const form = element<HTMLFormElement>("#form");
const name = element<HTMLInputElement>("[name=name]");
const code = element<HTMLInputElement>("[name=code]");
const button = element<HTMLButtonElement>("#join");
const aloneButton = element<HTMLButtonElement>("#alone");

/** Says what is under way, if anything, and how far it has come from 0 to 1 if that is known. */
export function showProgress(activity: string, done?: number): void {
  const [label, bar] = [element("#activity"), element<HTMLProgressElement>("#progress")];
  const text = activity && sentence(activity).replace(/\.$/, "…");
  if (label.textContent !== text) label.textContent = text;
  bar.hidden = !activity;
  if (done === undefined) bar.removeAttribute("value");
  else bar.value = done;
}

/** Shows a problem that the form cannot mend, in place of everything else. */
export function showFailure(problem: unknown): void {
  [element("#lobby").hidden, form.hidden, element("#room").hidden] = [false, true, true];
  showProgress("");
  element("#problem").textContent = sentence(problem);
}

/** Asks until the room lets this person in. `onArrival` is called whenever it says something. */
export async function join(started: Promise<void>, page: Page, onArrival: () => void): Promise<Seat> {
  let known = returning();
  name.value = (known ?? latest())?.name ?? "";
  code.value = known?.code ?? linkCode;
  showCodeField(!code.value);
  form.hidden = false;
  void started.then(() => {
    name.maxLength = Joining.longestName();
  }, showFailure);
  if (!known) name.focus();
  for (; ; known = undefined) {
    const identity = known?.code ? known : await submission();
    [button.disabled, aloneButton.disabled] = [true, true];
    element("#problem").textContent = "";
    await started;
    try {
      const seat = (await connect(identity, onArrival)).enter(page);
      keep(identity);
      // The address bar may be on the projector.
      if (seat.teaches()) history.replaceState(null, "", location.pathname);
      return seat;
    } catch (problem) {
      element("#problem").textContent = sentence(problem);
      if (problem instanceof Error && problem.name === "WrongCode") {
        showCodeField(true);
        code.select();
      }
    } finally {
      [button.disabled, aloneButton.disabled] = [false, false];
      showProgress("");
    }
  }
}

/** Settles if this person would rather work alone. */
export function chooseAlone(): Promise<void> {
  return new Promise((resolve) => {
    aloneButton.onclick = () => {
      [button.disabled, aloneButton.disabled] = [true, true];
      resolve();
    };
  });
}

function showCodeField(shown: boolean): void {
  [element("#code-field").hidden, code.required] = [!shown, shown];
}

function submission(): Promise<Identity> {
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(identify(name.value.trim(), code.value));
    };
  });
}

async function connect({ name, code, key }: Identity, onArrival: () => void): Promise<Joining> {
  const url = new URL("room", location.href).href.replace(/^http/, "ws");
  let wake = () => {};
  const joining = new Joining(url, code, name, new Uint8Array(key), () => {
    wake();
    onArrival();
  });
  try {
    while (!joining.poll()) {
      showProgress(joining.activity(), joining.done());
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, 100);
      });
    }
    return joining;
  } catch (problem) {
    joining.free();
    throw problem;
  }
}
