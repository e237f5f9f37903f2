// Messages at the foot of the window. They never take the focus, so typing cannot answer them.

import { button, element, warning } from "../work/dom.js";
import { storageNotice } from "../work/panels.js";
import { SITE } from "../work/site.js";

const shown = element("div", { role: "alert" });
const notices = new Map();

export function addNotices() {
  const href = new URL("_static/work.css", SITE).href;
  document.head.append(element("link", { rel: "stylesheet", href }));
  const region = { className: "work work-notices", ariaLabel: "Messages from the course" };
  const bar = element("aside", region, storageNotice(), shown);
  document.body.append(bar);
  // The notebook makes room, so that a message never covers the line being typed.
  new ResizeObserver(() => {
    document.body.style.setProperty("--work-notices", `${bar.offsetHeight}px`);
    dispatchEvent(new Event("resize"));
  }).observe(bar);
}

export function withdraw(topic) {
  notices.get(topic)?.remove();
  notices.delete(topic);
}

/** Replaces the last message on this topic. Its first button also calls `act`. */
export function notify(topic, words, label, act) {
  withdraw(topic);
  const close = () => withdraw(topic);
  const accept = button(label, act);
  accept.addEventListener("click", close);
  notices.set(topic, warning(words, accept, button("Close", close)));
  notices.get(topic).dataset.topic = topic;
  shown.append(notices.get(topic));
}
