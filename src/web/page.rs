//! What a seat asks of the page around it.

use super::files::PageExport;
use crate::panel::Platform;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const PAGE: &str = "
/** None of these may call the seat before it returns. */
export interface Page {
    chooseFiles(): void;
    /** The bytes are valid only during the call. */
    download(name: string, bytes: Uint8Array<ArrayBuffer>): void;
    downloadPage(name: string, scene: PageExport): void;
    downloadCanvas(): void;
    /** Keeps a scene in the browser. A save is answered with `Seat.finishSave`, in order. */
    keep(name: string, file: string, bytes: Uint8Array<ArrayBuffer>, isSave: boolean): void;
    /** It is answered with `Seat.openKept`, or `Seat.fail`. */
    readKept(name: string): void;
    deleteKept(name: string): void;
    setTitle(title: string | undefined): void;
    copy(text: string): void;
    setCursor(cursor: string): void;
    setFullScreen(full: boolean): void;
    /** Whether a field of the panel takes text, and how far down the canvas it is, from 0 to 1. */
    setTyping(down: number | undefined): void;
    /** Gives a screen reader what the panel's messages say. */
    announce(text: string): void;
    /** The code that has made this person a teacher. */
    keepCode(code: string): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Page")]
    pub type Page;

    #[wasm_bindgen(method, js_name = chooseFiles)]
    pub fn choose_files(this: &Page);
    #[wasm_bindgen(method)]
    pub fn download(this: &Page, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = downloadPage)]
    pub fn download_page(this: &Page, name: &str, scene: PageExport);
    #[wasm_bindgen(method, js_name = downloadCanvas)]
    pub fn download_canvas(this: &Page);
    #[wasm_bindgen(method)]
    pub fn keep(this: &Page, name: &str, file: &str, bytes: &[u8], is_save: bool);
    #[wasm_bindgen(method, js_name = readKept)]
    pub fn read_kept(this: &Page, name: &str);
    #[wasm_bindgen(method, js_name = deleteKept)]
    pub fn delete_kept(this: &Page, name: &str);
    #[wasm_bindgen(method, js_name = setTitle)]
    pub fn set_title(this: &Page, title: Option<&str>);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Page, text: &str);
    #[wasm_bindgen(method, js_name = setCursor)]
    pub fn set_cursor(this: &Page, cursor: &str);
    #[wasm_bindgen(method, js_name = setFullScreen)]
    pub fn set_full_screen(this: &Page, full: bool);
    #[wasm_bindgen(method, js_name = setTyping)]
    pub fn set_typing(this: &Page, down: Option<f32>);
    #[wasm_bindgen(method)]
    pub fn announce(this: &Page, text: &str);
    #[wasm_bindgen(method, js_name = keepCode)]
    pub fn keep_code(this: &Page, code: &str);
}

/// A page has no folders, cannot hear of rooms, and is not given the system's fonts.
pub(super) struct PagePlatform;

impl Platform for PagePlatform {
    fn is_page(&self) -> bool {
        true
    }
}
