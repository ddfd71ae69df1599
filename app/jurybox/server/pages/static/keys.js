// A key presses the button, or enters the field, that has it as its `accesskey`. With no script, the browser does that with Alt.

let isSending = false;

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    // A letter is no part of a number, so it keeps its meaning there.
    if (!event.target.matches("[type=number]") || !/^[a-z]$/i.test(event.key)) return;
  }
  const control = [...document.querySelectorAll("[accesskey]")].find((each) => each.accessKey === event.key.toLowerCase());
  if (control) {
    event.preventDefault();
    control.focus({ preventScroll: control.matches("button") });
    control.click();
  } else if (/^[0-9.,-]$/.test(event.key)) {
    document.querySelector("[data-takes-digits]")?.focus(); // The key then goes into that field.
  }
});

// A second press would send this page's form again or, once the next page is here, answer an item that nobody has read.
addEventListener("submit", (event) => {
  if (isSending || event.target.closest(".paused")?.getAnimations().length) return event.preventDefault();
  isSending = true;
  document.body.setAttribute("aria-busy", "true");
});

addEventListener("pageshow", (event) => {
  // A page that the browser kept still shows the earlier item. One that it loaded again shows the next, and says so.
  const notice = document.getElementById("went-back");
  if (notice && !event.persisted && performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    notice.className = "notice warn";
    notice.hidden = false;
  }
  isSending = false;
  document.body.removeAttribute("aria-busy");
});
