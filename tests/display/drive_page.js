// Appended to a report: uses the page as a reader would, and leaves what was seen in place of its body.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const visible = (selector) => all(selector).filter((element) => element.checkVisibility());
  const agents = () => visible('mark[data-role="ARG0"]').map((mark) => mark.firstChild.textContent).sort();
  const set = (name, value) => {
    const field = document.querySelector(`#filters [name="${name}"]`);
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    return agents();
  };
  const seen = {
    texts: all(".srl-text").map((element) => element.textContent),
    images: all("img").length,
    requests: performance.getEntriesByType("resource").length,
    bar_widths: all('.bar[name="role"] i').map((bar) => bar.getBoundingClientRect().width),
    at_first: agents(),
    by_predicate: set("predicate", "Sell"),
    and_by_score: set("score", "0.5"),
    labels: visible("mark small").map((label) => label.textContent),
    count: document.getElementById("shown").textContent,
  };
  set("predicate", "");
  set("role", "ARG1");
  seen.by_role_and_score = set("score", "0.7");
  set("role", "");
  set("score", "0");
  document.querySelector('.bar[value="type.01"]').click();
  seen.by_bar = agents();
  document.body.textContent = JSON.stringify(seen);
}
