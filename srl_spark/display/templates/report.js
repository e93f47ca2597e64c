const form = document.getElementById("filters");
const { predicate, role, score, least, shown } = form.elements;
const sentences = [...document.querySelectorAll(".srl-sentence")];

function filterFrame(frame) {
  const wanted = predicate.value.trim().toLowerCase();
  const named = !wanted || [frame.dataset.name, frame.dataset.lemma].some((name) => name.toLowerCase() === wanted);
  const threshold = Math.fround(score.valueAsNumber); // scores are float32
  let filled = !role.value && !threshold;
  for (const argument of frame.querySelectorAll('mark:not([data-role="V"])')) {
    const weak = argument.classList.toggle("weak", Number(argument.dataset.score) < threshold);
    filled ||= !weak && (!role.value || argument.dataset.role === role.value);
  }
  frame.hidden = !(named && filled);
}

function filter() {
  for (const sentence of sentences) {
    sentence.querySelectorAll(".srl-frame").forEach(filterFrame);
    sentence.hidden = !sentence.querySelector(".srl-frame:not([hidden])");
  }
  least.value = score.valueAsNumber.toFixed(2);
  shown.value = `${sentences.filter((sentence) => !sentence.hidden).length} of ${sentences.length} sentences`;
}

for (const bar of document.querySelectorAll(".bar")) {
  bar.addEventListener("click", () => {
    const field = form.elements[bar.name];
    field.value = field.value === bar.value ? "" : bar.value;
    filter();
  });
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
filter();
