// What a seat asks of the page: downloads, the clipboard, the cursor and the keyboard.
import type { Page, Seat } from "../bindings/lissom.js";
import { canvas, element, original, sentence } from "./dom";
import { keepCode } from "./identity";
import { gzippedModule } from "./module";
import { deleteScene, keepScene, readScene, sceneNames } from "./storage";

const typing = element<HTMLInputElement>("#typing");
let wantsText = false;

/** Gives the keys to the panel's field if one is open, which also opens a screen's keyboard. */
export function takeFocus(): void {
  (wantsText ? typing : canvas).focus({ preventScroll: true });
}

function download(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** `navigator.clipboard` is missing over plain HTTP, so a copy goes through the browser's event. */
export const clipboard = { text: "" };

/** Tells a seat which scenes the browser keeps. */
export async function listKept(seat: () => Seat | undefined): Promise<void> {
  const names = await sceneNames();
  seat()?.listKept(names);
}

/** `seat` gives the seat that the page answers, while there is one. */
export function pageFor(seat: () => Seat | undefined): Page {
  const fail = (problem: string) => seat()?.fail(problem);
  const firstTitle = document.title;
  return {
    chooseFiles: () => element("#upload").click(),
    // A type that no browser knows keeps it from adding an ending of its own.
    download: (name, bytes) => download(name, new Blob([bytes], { type: "application/octet-stream" })),
    downloadPage: (name, scene) => {
      gzippedModule().then(
        (module) => download(name, new Blob([scene.html(original, module)], { type: "text/html" })),
        () => fail("this browser is too old to export a page; save the scene instead"),
      );
    },
    downloadCanvas: () => canvas.toBlob((picture) => picture && download("lissom.png", picture)),
    keep: (name, file, bytes, isSave) => {
      const kept = keepScene({ name, file, bytes: bytes.slice().buffer, saved: Date.now() });
      const failure = kept.then(
        () => undefined,
        (cause) => (cause?.name === "QuotaExceededError" ? "its storage is full" : "it allows this page no storage"),
      );
      void failure.then((cause) => isSave && seat()?.finishSave(cause)).then(() => listKept(seat));
    },
    readKept: (name) => {
      void readScene(name)
        .catch(() => undefined)
        .then((kept) => {
          if (kept) return seat()?.openKept(name, kept.file, new Uint8Array(kept.bytes));
          fail(`this browser no longer has \`${name}\``);
          return listKept(seat);
        });
    },
    deleteKept: (name) => {
      void deleteScene(name)
        .catch(() => fail(`this browser would not delete \`${name}\``))
        .then(() => listKept(seat));
    },
    setTitle: (title) => {
      document.title = title ?? firstTitle;
    },
    copy: (text) => {
      clipboard.text = text;
    },
    setCursor: (cursor) => {
      canvas.style.cursor = cursor;
    },
    setFullScreen: (full) => {
      // An iPhone has none.
      const changing = full ? document.documentElement.requestFullscreen?.() : document.exitFullscreen();
      (changing ?? Promise.reject()).catch(() => fail("this browser does not let a page fill the screen"));
    },
    setTyping: (down) => {
      typing.style.top = `${100 * (down ?? 0)}%`;
      wantsText = down !== undefined;
      takeFocus();
    },
    announce: (text) => {
      element("#messages").textContent = text && sentence(text);
    },
    keepCode,
  };
}
