// Shows the stored picture that belongs to an explorer's controls. See tools/frames.py.
"use strict";

function positionOf(input) {
  if (input.type === "checkbox") return Number(input.checked);
  return input.tagName === "SELECT" ? input.selectedIndex : Number(input.value);
}

function moveTo(input, position) {
  if (input.type === "checkbox") input.checked = Boolean(position);
  else if (input.tagName === "SELECT") input.selectedIndex = position;
  else input.value = position;
}

function pictureBelow(form) {
  const pictures = [...form.closest(".cell_output").querySelectorAll("img")];
  return pictures.find((img) => form.compareDocumentPosition(img) & Node.DOCUMENT_POSITION_FOLLOWING);
}

function connect(form) {
  const { controls, frames, folder, full_grid: fullGrid } = JSON.parse(form.dataset.explorer);
  const inputs = [...form.querySelectorAll("input, select")];
  const picture = pictureBelow(form);
  const alert = form.querySelector("[role=alert]");

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    inputs.forEach((input, i) => {
      if (!fullGrid && input !== event.target) moveTo(input, controls[i].start);
      if (input.type === "range") {
        input.nextElementSibling.value = controls[i].positions[positionOf(input)];
        input.setAttribute("aria-valuetext", input.nextElementSibling.value);
      }
    });
    picture.src = `${folder}/${frames[inputs.map(positionOf).join("-")]}.webp`;
    picture.closest("a").href = picture.src;
  });
  picture.addEventListener("load", () => (alert.textContent = ""));
  picture.addEventListener("error", () => {
    alert.textContent = "This picture could not be loaded. Check your connection, and move a control.";
  });
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("form.explorer").forEach(connect);
});
