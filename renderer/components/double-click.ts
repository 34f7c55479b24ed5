// The first click of a double click can put another button under the pointer: Disconnect where Connect was, or a toast's
// Undo. The second click must not press that one.

let lastPressed: string | null | undefined;

function ignoreStraySecondClick(event: MouseEvent): void {
  const button = event.target instanceof Element ? event.target.closest('button') : null;
  const name = button?.getAttribute('aria-label') ?? button?.textContent;
  if (event.detail <= 1) lastPressed = name;
  // A switch or a tab may well change its own name.
  else if (button && !button.hasAttribute('role') && name !== lastPressed) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener('click', ignoreStraySecondClick, { capture: true });
