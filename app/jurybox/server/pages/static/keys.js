// A key presses the button that has it as its `accesskey`. With no script, the browser does that with Alt.

let isSending = false;

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const button = [...document.querySelectorAll("button[accesskey]")].find((each) => each.accessKey === event.key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  button.focus({ preventScroll: true });
  button.click();
});

// A second press while the next item loads would answer this one again.
addEventListener("submit", (event) => {
  if (isSending) event.preventDefault();
  isSending = true;
  document.body.setAttribute("aria-busy", "true");
});

addEventListener("pageshow", () => {
  isSending = false;
  document.body.removeAttribute("aria-busy");
});
