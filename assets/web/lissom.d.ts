/* tslint:disable */
/* eslint-disable */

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
}


/**
 * One immersive session. A frame gives it the viewer and the sources, calls
 * [`Seat::step_headset`], gives it the views, and then draws.
 */
export class Headset {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * An `XRInputSource`. A matrix is empty while it has no pose, and so are a lost hand's joints.
     */
    addSource(index: number, handedness: string, mode: string, profiles: string, selecting: boolean, aim: Float32Array | number[], grip: Float32Array | number[], buttons: Float32Array | number[], axes: Float32Array | number[], joints: Float32Array | number[] | null | undefined, radii: Float32Array | number[]): void;
    /**
     * An `XRView`. Views past the first two are left undrawn.
     */
    addView(matrix: Float32Array | number[], projection: Float32Array | number[], viewport: Int32Array | number[]): void;
    /**
     * Without a floor, the reference space is `local`, whose origin is at the eyes.
     */
    constructor(passthrough: boolean, handheld: boolean, has_floor: boolean);
    /**
     * Notes when a frame that has the focus is shown, in milliseconds, and the nominal frame rate.
     */
    pace(shown: number, rate?: number | null): void;
    /**
     * The strength and the milliseconds of this frame's haptic pulse for a source, if it has one.
     */
    pulse(source: number): Float32Array | undefined;
    /**
     * The reference space has been reset.
     */
    recentre(): void;
    /**
     * The head's matrix, and `emulatedPosition`.
     */
    setViewer(matrix: Float32Array | number[], emulated: boolean): void;
    /**
     * The layer's `fixedFoveation`.
     */
    readonly foveation: number;
    /**
     * The share of the recommended width and height to draw at.
     */
    readonly resolution: number;
}

/**
 * A link that has yet to fetch its room.
 */
export class Joining {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * What it is doing, in words.
     */
    activity(): string;
    /**
     * From 0 to 1, if that is known.
     */
    done(): number | undefined;
    /**
     * Once [`Self::poll`] is true.
     */
    enter(page: Page): Seat;
    /**
     * The most characters in a name.
     */
    static longestName(): number;
    /**
     * `key` is the 16 random bytes by which a room knows this person when they come back.
     * `on_arrival` is called whenever the room has said something.
     */
    constructor(url: string, code: string, name: string, key: Uint8Array | number[], on_arrival: Function);
    /**
     * Whether the room has all come. It throws the cause and the remedy if it never will, in an
     * error that is named `WrongCode` if that is the cause.
     */
    poll(): boolean;
}

/**
 * A scene that waits for the page's own code, to be exported with it.
 */
export class PageExport {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * `module` is compressed with gzip.
     */
    html(page: string, module: Uint8Array | number[]): string;
}

/**
 * What a finger or a pen has done.
 */
export enum Phase {
    Start = 0,
    Move = 1,
    End = 2,
    Cancel = 3,
}

/**
 * What the page's script drives.
 */
export class Seat {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Someone alone in an exported scene, given the names of its files and their bytes in Base64.
     * With no files, the scene is empty.
     */
    static alone(names: string[], contents: string[], page: Page): Seat;
    /**
     * Gives it a context to draw on: at first, and each time that a lost one is restored.
     */
    attach(gl: WebGL2RenderingContext): void;
    /**
     * Begins an upload of so many bytes, or says why not and gives false.
     */
    beginUpload(bytes: number): boolean;
    /**
     * No release will come for what is held now.
     */
    blur(): void;
    /**
     * Copies or cuts what is selected in the panel's field.
     */
    copy(cuts: boolean): void;
    /**
     * Says what kind of device this is, before any event has shown it.
     */
    describeDevice(user_agent: string, has_coarse_pointer: boolean): void;
    /**
     * Says that the context has been lost.
     */
    detach(): void;
    /**
     * Draws the frame into an `XRWebGLLayer`.
     */
    drawFramebuffer(headset: Headset, framebuffer: WebGLFramebuffer | null | undefined, antialias: boolean): void;
    /**
     * Draws the frame into a projection layer's texture.
     */
    drawTextureArray(headset: Headset, color: WebGLTexture, width: number, height: number): void;
    /**
     * Shows a problem until it is dismissed.
     */
    fail(problem: string): void;
    /**
     * Answers the earliest `Page.keep` that was a save, with why it failed if it did.
     */
    finishSave(failure?: string | null): void;
    /**
     * Hands the upload to the panel, which knows what it is for.
     */
    finishUpload(was_dropped: boolean): void;
    /**
     * Runs and draws one frame at the desk, and says whether the picture lacks nothing.
     */
    frame(): boolean;
    /**
     * Whether a texture array's two eyes are drawn in one pass.
     */
    hasMultiview(): boolean;
    /**
     * Whether leaving the page would lose work that no room and no download has.
     */
    hasUnsavedWork(): boolean;
    /**
     * Keeps this person's place and leases while frames are late, or have stopped.
     */
    idle(): void;
    /**
     * `code` and `name` are the DOM's `code` and `key`. Says whether the browser should keep out.
     */
    key(code: string, name: string, pressed: boolean, repeat: boolean): boolean;
    /**
     * The names of the scenes that the browser keeps, the latest first.
     */
    listKept(names: string[]): void;
    /**
     * Each event tells these, as a page does not see keys that change while it lacks the focus.
     */
    modifiers(alt: boolean, shift: boolean, ctrl: boolean, mac_cmd: boolean): void;
    /**
     * The mouse has left the canvas.
     */
    mouseLeft(): void;
    /**
     * The mouse is here, and its `buttons` have changed from one mask to another, or have not.
     */
    mouse(x: number, y: number, before: number, after: number): void;
    /**
     * Says whether the page fills the screen.
     */
    noteFullScreen(full: boolean): void;
    /**
     * Shows a message for a while.
     */
    notify(message: string): void;
    /**
     * Answers `Page.readKept` with the file that holds the scene.
     */
    openKept(name: string, file: string, bytes: Uint8Array | number[]): void;
    /**
     * Two fingers on a trackpad have spread by this fraction.
     */
    pinch(fraction: number): void;
    /**
     * The JSON that `--report` writes.
     */
    report(): string;
    /**
     * The canvas's size in its own pixels, and how many of those make a CSS pixel.
     */
    resize(width: number, height: number, scale: number): void;
    /**
     * A seat that is out of sight lets go of everything, and stays in the room.
     */
    setHidden(hidden: boolean): void;
    /**
     * Runs a frame that will be seen in `lead` milliseconds, or NaN if the browser does not say.
     * What the page has not described since the last one is untracked, and lets go.
     */
    stepHeadset(headset: Headset, lead: number): void;
    /**
     * Draws on the canvas, or as a headset would: side by side in a framebuffer, or in the layers
     * of a texture. `request` is JSON. Gives the number of programs that have been linked.
     */
    still(request: string, framebuffer?: WebGLFramebuffer | null, layers?: WebGLTexture | null): number;
    /**
     * Whether this person has a teacher's powers.
     */
    teaches(): boolean;
    /**
     * Text for the panel's field, which replaces the last `erased` characters.
     */
    text(erased: number, text: string): void;
    /**
     * `is_primary` is for the first finger down, which is the one that the panel follows.
     */
    touch(finger: number, phase: Phase, x: number, y: number, is_primary: boolean): void;
    /**
     * Adds a file to the upload.
     */
    upload(name: string, bytes: Uint8Array | number[]): void;
    /**
     * In CSS pixels, with +y for a wheel that turns away from the person.
     */
    wheel(x: number, y: number): void;
}

/**
 * Sends the log, and the message of a panic, to the browser's console.
 */
export function start(): void;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly qcms_profile_precache_output_transform: (a: number) => void;
    readonly qcms_transform_data_rgba_out_lut: (a: number, b: number, c: number, d: number) => void;
    readonly qcms_transform_data_bgra_out_lut: (a: number, b: number, c: number, d: number) => void;
    readonly qcms_transform_data_rgba_out_lut_precache: (a: number, b: number, c: number, d: number) => void;
    readonly qcms_transform_data_bgra_out_lut_precache: (a: number, b: number, c: number, d: number) => void;
    readonly __wbg_headset_free: (a: number, b: number) => void;
    readonly __wbg_joining_free: (a: number, b: number) => void;
    readonly __wbg_pageexport_free: (a: number, b: number) => void;
    readonly __wbg_seat_free: (a: number, b: number) => void;
    readonly headset_addSource: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number, k: number, l: number, m: number, n: number, o: number, p: number, q: number, r: number, s: number, t: number, u: number) => void;
    readonly headset_addView: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly headset_foveation: (a: number) => number;
    readonly headset_new: (a: number, b: number, c: number) => number;
    readonly headset_pace: (a: number, b: number, c: number, d: number) => void;
    readonly headset_pulse: (a: number, b: number) => [number, number];
    readonly headset_recentre: (a: number) => void;
    readonly headset_resolution: (a: number) => number;
    readonly headset_setViewer: (a: number, b: number, c: number, d: number) => void;
    readonly joining_activity: (a: number) => [number, number];
    readonly joining_done: (a: number) => number;
    readonly joining_enter: (a: number, b: any) => number;
    readonly joining_longestName: () => number;
    readonly joining_new: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: any) => [number, number, number];
    readonly joining_poll: (a: number) => [number, number, number];
    readonly pageexport_html: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly seat_alone: (a: number, b: number, c: number, d: number, e: any) => [number, number, number];
    readonly seat_attach: (a: number, b: any) => [number, number];
    readonly seat_beginUpload: (a: number, b: number) => number;
    readonly seat_blur: (a: number) => void;
    readonly seat_copy: (a: number, b: number) => void;
    readonly seat_describeDevice: (a: number, b: number, c: number, d: number) => void;
    readonly seat_detach: (a: number) => void;
    readonly seat_drawFramebuffer: (a: number, b: number, c: number, d: number) => [number, number];
    readonly seat_drawTextureArray: (a: number, b: number, c: any, d: number, e: number) => [number, number];
    readonly seat_fail: (a: number, b: number, c: number) => void;
    readonly seat_finishSave: (a: number, b: number, c: number) => void;
    readonly seat_finishUpload: (a: number, b: number) => void;
    readonly seat_frame: (a: number) => [number, number, number];
    readonly seat_hasMultiview: (a: number) => number;
    readonly seat_hasUnsavedWork: (a: number) => number;
    readonly seat_idle: (a: number) => void;
    readonly seat_key: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => number;
    readonly seat_listKept: (a: number, b: number, c: number) => void;
    readonly seat_modifiers: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly seat_mouse: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly seat_mouseLeft: (a: number) => void;
    readonly seat_noteFullScreen: (a: number, b: number) => void;
    readonly seat_notify: (a: number, b: number, c: number) => void;
    readonly seat_openKept: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly seat_pinch: (a: number, b: number) => void;
    readonly seat_report: (a: number) => [number, number];
    readonly seat_resize: (a: number, b: number, c: number, d: number) => void;
    readonly seat_setHidden: (a: number, b: number) => void;
    readonly seat_stepHeadset: (a: number, b: number, c: number) => void;
    readonly seat_still: (a: number, b: number, c: number, d: number, e: number) => [number, number, number];
    readonly seat_teaches: (a: number) => number;
    readonly seat_text: (a: number, b: number, c: number, d: number) => void;
    readonly seat_touch: (a: number, b: number, c: number, d: number, e: number, f: number) => void;
    readonly seat_upload: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly seat_wheel: (a: number, b: number, c: number) => void;
    readonly start: () => void;
    readonly lut_inverse_interp16: (a: number, b: number, c: number) => number;
    readonly lut_interp_linear16: (a: number, b: number, c: number) => number;
    readonly qcms_white_point_sRGB: (a: number) => void;
    readonly qcms_transform_data_rgb_out_lut: (a: number, b: number, c: number, d: number) => void;
    readonly qcms_transform_data_rgb_out_lut_precache: (a: number, b: number, c: number, d: number) => void;
    readonly qcms_enable_iccv4: () => void;
    readonly qcms_profile_is_bogus: (a: number) => number;
    readonly qcms_transform_release: (a: number) => void;
    readonly ring_core_0_17_14__bn_mul_mont: (a: number, b: number, c: number, d: number, e: number, f: number) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h735abf5d40a93e10: (a: number, b: number, c: number) => void;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_destroy_closure: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
