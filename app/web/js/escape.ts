// In a dialog or a study, Escape takes back what was typed. Closing a dialog would leave the field, and apply it.

/** The focused field's value when it was entered or last applied. */
let applied = "";

function noteValue({ target }: Event): void {
  if (target instanceof HTMLInputElement) applied = target.value;
}

function takeBack(event: KeyboardEvent): void {
  const field = event.target;
  if (event.key !== "Escape" || !(field instanceof HTMLInputElement)) return;
  if (field.closest("dialog, .study") && !field.readOnly && field.value !== applied) {
    field.value = applied;
    event.preventDefault();
  }
}

addEventListener("focusin", noteValue, { capture: true });
addEventListener("change", noteValue, { capture: true });
addEventListener("keydown", takeBack);
