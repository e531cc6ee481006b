// A countdown. It goes by the time of day, because timers slow down in a hidden tab and stop on a sleeping phone.

const TICK_MS = 100;
export const ENDING_S = 10;

// Returns a function that cancels it.
export function countDown(element, totalS, elapsedS, onEnd) {
  const endsAt = Date.now() + (totalS - elapsedS) * 1000;
  const tick = () => {
    const leftS = Math.max(0, (endsAt - Date.now()) / 1000);
    const whole = Math.ceil(leftS);
    const face = element.querySelector("[role=timer]");
    const text = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
    if (face.textContent !== text) face.textContent = text;
    element.querySelector("progress").value = leftS / totalS;
    element.classList.toggle("ending", leftS <= Math.min(ENDING_S, totalS / 3));
    if (leftS > 0) return;
    clearInterval(timer);
    onEnd();
  };
  const timer = setInterval(tick, TICK_MS);
  return () => clearInterval(timer);
}
