// From the link, or the exported file, to a seat.
import { Seat } from "../bindings/lissom.js";
import { canvas, content, element } from "./dom";
import { forwardInput } from "./input";
import { chooseAlone, join, showFailure, showProgress } from "./lobby";
import { startModule } from "./module";
import { listKept, pageFor } from "./page";
import { openContext, View } from "./view";
import { offerHeadsets } from "./xr";

let seat: Seat | undefined;
const running = new AbortController();

/** Ends the seat for good, and says why. */
function stop(reason: unknown): void {
  running.abort();
  seat = undefined;
  showFailure(reason);
}

async function main(): Promise<void> {
  element("#title").textContent = document.title;
  const gl = openContext();
  const started = startModule((done) => showProgress("loading", done)).then(() => showProgress(""));
  const page = pageFor(() => seat);
  const { files } = content;
  const alone = async () => {
    await started;
    return Seat.alone(
      files.map(([name]) => name),
      files.map(([, bytes]) => bytes),
      page,
    );
  };
  const own = await (files.length > 0
    ? alone()
    : Promise.race([join(started, page, () => seat?.idle()), chooseAlone().then(alone)]));

  seat = own;
  [element("#lobby").hidden, element("#room").hidden] = [true, false];
  const view = new View(own, gl, running.signal);
  forwardInput(own, running.signal);
  offerHeadsets(view);
  void listKept(() => seat);
  canvas.focus();
  addEventListener("beforeunload", (event) => seat?.hasUnsavedWork() && event.preventDefault());
  // Only `report` is promised. The rest serves the tests and the benchmark.
  Object.assign(window, { lissom: { report: () => JSON.parse(own.report()), seat: own, view } });
}

function stopIfTrapped(thrown: unknown): void {
  if (thrown instanceof WebAssembly.RuntimeError) stop("a fault in Lissom has stopped it; reload this page to go on");
}

addEventListener("error", ({ error }) => stopIfTrapped(error));
addEventListener("unhandledrejection", ({ reason }) => stopIfTrapped(reason));
// Pasting a link with another code changes only this.
addEventListener("hashchange", () => location.reload());
main().catch(stop);
