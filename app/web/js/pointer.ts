// Keeps a click with what the user aimed at, though the page moves under the pointer.

/** The button that the first click of a double click pressed, and whether it removes something. */
let first: { button: Element; removes: boolean } | undefined;

/** The second click must not reach what has taken the place of a button that went or moved. */
function guardRepeat(event: MouseEvent): void {
  const target = event.target instanceof Element ? event.target : null;
  if (event.detail === 1) {
    const button = target?.closest("button, a");
    // The next row of a list may take over the same element.
    first = button ? { button, removes: button.textContent === "×" } : undefined;
  } else if (event.detail > 1 && first && (first.removes || !first.button.contains(target))) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("mousedown", guardRepeat, { capture: true });
addEventListener("click", guardRepeat, { capture: true });

/** Waits for the release, if something is being pressed. The click comes after `then`. */
export function afterPress(then: () => void): void {
  // A menu opens on the press, and the page may never hear of the release.
  if (!document.querySelector("body:active") || document.querySelector("select:active")) {
    then();
    return;
  }
  const waiting = new AbortController();
  const release = () => {
    waiting.abort();
    then();
  };
  for (const type of ["pointerup", "mouseup", "pointercancel", "keydown"])
    addEventListener(type, release, { capture: true, signal: waiting.signal });
}
