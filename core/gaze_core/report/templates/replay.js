"use strict";

const FRAME_MS = 900; // slower than life, so that it can be followed
const frames = [...document.querySelectorAll(".frame")];
const slider = document.getElementById("frame");
const button = document.getElementById("play");
let timer = null;

function show(number) {
  slider.value = number;
  frames.forEach((frame, index) => (frame.hidden = index !== number));
  for (const mark of document.querySelectorAll("[data-frame]")) {
    mark.setAttribute("visibility", Number(mark.dataset.frame) === number ? "visible" : "hidden");
  }
}

function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => show((slider.valueAsNumber + 1) % frames.length), FRAME_MS) : null;
  button.textContent = on ? "Pause" : "Play";
}

function showNearest(event) {
  const box = event.currentTarget.getBoundingClientRect();
  const percent = (100 * (event.clientX - box.left)) / box.width;
  const gaps = frames.map((frame) => Math.abs(frame.dataset.percent - percent));
  play(false);
  show(gaps.indexOf(Math.min(...gaps)));
}

if (frames.length) {
  button.addEventListener("click", () => play(timer === null));
  slider.addEventListener("input", () => {
    play(false);
    show(slider.valueAsNumber);
  });
  document.getElementById("timeline").addEventListener("click", showNearest);
  show(0);
}
