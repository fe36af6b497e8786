// Passes the pointer, the keys and files on to a seat.
import { Phase, type Seat } from "../bindings/lissom.js";
import { canvas, element } from "./dom";
import { clipboard, takeFocus } from "./page";

/** A wheel's `deltaMode` is pixels, lines or pages. */
const WHEEL_PIXELS = [1, 33, 400];

export function forwardInput(seat: Seat, signal: AbortSignal): void {
  seat.describeDevice(navigator.userAgent, matchMedia("(pointer: coarse)").matches);
  const options = { signal, passive: false };
  forwardPointers(seat, options);
  forwardKeys(seat, options);
  forwardFiles(seat, options);
  addEventListener("blur", () => seat.blur(), options);
  document.addEventListener("fullscreenchange", () => seat.noteFullScreen(!!document.fullscreenElement), options);
}

function tellModifiers(seat: Seat, { altKey, shiftKey, ctrlKey, metaKey }: MouseEvent | KeyboardEvent): void {
  seat.modifiers(altKey, shiftKey, ctrlKey, metaKey);
}

function forwardPointers(seat: Seat, options: AddEventListenerOptions): void {
  let buttons = 0;
  const phases = {
    pointerdown: Phase.Start,
    pointermove: Phase.Move,
    pointerup: Phase.End,
    pointercancel: Phase.Cancel,
  };
  for (const type of Object.keys(phases) as (keyof typeof phases)[]) {
    const forward = (event: PointerEvent) => {
      const scale = canvas.width / canvas.clientWidth;
      const [x, y] = [event.clientX * scale, event.clientY * scale];
      if (type === "pointerdown") {
        canvas.setPointerCapture(event.pointerId);
        takeFocus();
      }
      tellModifiers(seat, event);
      if (event.pointerType === "touch") return seat.touch(event.pointerId, phases[type], x, y, event.isPrimary);
      // A second button comes as a move, so the mask is what tells.
      seat.mouse(x, y, buttons, event.buttons);
      buttons = event.buttons;
    };
    canvas.addEventListener(type, forward, options);
  }
  canvas.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && seat.mouseLeft(), options);
  // These would take the focus from the panel's field, or open the browser's menu.
  for (const type of ["mousedown", "touchend", "contextmenu"]) {
    canvas.addEventListener(type, (event) => event.cancelable && event.preventDefault(), options);
  }
  // Only a touch's end may open a tablet's keyboard.
  canvas.addEventListener("touchend", takeFocus, options);
  // Someone who holds Ctrl to look around and presses W to walk does not mean to close the tab.
  addEventListener("beforeunload", (event) => buttons && event.preventDefault(), options);

  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    const unit = -(WHEEL_PIXELS[event.deltaMode] ?? 1);
    // A trackpad's pinch comes as a wheel with Ctrl, in hundredths. A real wheel's notch is far more.
    if (event.ctrlKey) seat.pinch(Math.max(-0.15, Math.min(0.15, (unit * event.deltaY) / 100)));
    else seat.wheel(unit * event.deltaX, unit * event.deltaY);
  };
  canvas.addEventListener("wheel", wheel, options);
  // Safari has events of its own for it, which an iPad sends beside its fingers' too.
  let scale = 1;
  for (const type of ["gesturestart", "gesturechange"]) {
    const pinch = (event: Event & { scale?: number }) => {
      event.preventDefault();
      if (type === "gesturechange" && navigator.maxTouchPoints === 0) seat.pinch((event.scale ?? 1) / scale - 1);
      scale = event.scale ?? 1;
    };
    canvas.addEventListener(type, pinch, options);
  }
}

function forwardKeys(seat: Seat, options: AddEventListenerOptions): void {
  const typing = element<HTMLInputElement>("#typing");
  // A screen's keyboard names no keys. It edits this text, whose spaces give it something to erase.
  let typed: string[] = [];
  const restart = () => {
    typing.value = " ".repeat(64);
    typed = [...typing.value];
  };
  const key = (event: KeyboardEvent) => {
    const [isTyping, pressed] = [event.target === typing, event.type === "keydown"];
    if (event.isComposing || event.keyCode === 229) return;
    const isText = isTyping && [...event.key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);
    // A Mac sends no release for a key that went up while Command was down.
    if (event.key === "Meta" && !pressed) seat.blur();
    tellModifiers(seat, event);
    const isOurs = seat.key(event.code, event.key, pressed, event.repeat);
    if (!isOurs || !pressed || isText || event.key === "Dead") return;
    event.preventDefault();
    if (isTyping) restart();
  };
  for (const target of [canvas, typing] as HTMLElement[]) target.addEventListener("keydown", key, options);
  // The focus may have moved since the key went down.
  addEventListener("keyup", key, options);
  const edit = () => {
    const now = [...typing.value];
    const differing = typed.findIndex((letter, index) => letter !== now[index]);
    const same = differing < 0 ? typed.length : differing;
    seat.text(typed.length - same, now.slice(same).join(""));
    typed = now;
  };
  typing.addEventListener("focus", restart, options);
  typing.addEventListener("input", edit, options);
  for (const type of ["copy", "cut"] as const) {
    const copy = (event: ClipboardEvent) => {
      clipboard.text = "";
      seat.copy(type === "cut");
      if (clipboard.text) event.clipboardData?.setData("text/plain", clipboard.text);
      event.preventDefault();
    };
    typing.addEventListener(type, copy, options);
  }
}

function forwardFiles(seat: Seat, options: AddEventListenerOptions): void {
  const upload = async (files: File[], wereDropped: boolean) => {
    if (files.length === 0 || !seat.beginUpload(files.reduce((bytes, file) => bytes + file.size, 0))) return;
    for (const file of files) {
      const bytes = await file.arrayBuffer().catch(() => undefined);
      if (!bytes) return seat.fail(`cannot read \`${file.name}\`; if it is a folder, choose the files in it`);
      seat.upload(file.name, new Uint8Array(bytes));
    }
    seat.finishUpload(wereDropped);
  };
  const chooser = element<HTMLInputElement>("#upload");
  const chosen = () => {
    void upload([...(chooser.files ?? [])], false);
    chooser.value = "";
  };
  const dropped = (event: DragEvent) => {
    event.preventDefault();
    void upload([...(event.dataTransfer?.files ?? [])], true);
  };
  chooser.addEventListener("change", chosen, options);
  addEventListener("dragover", (event) => event.preventDefault(), options);
  addEventListener("drop", dropped, options);
}
