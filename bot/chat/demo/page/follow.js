// The view stays at the end of the channel until its reader scrolls up. Only the reader's own
// input counts as that, because the scroll position also moves without them: the browser pulls it
// up when an old board loses its picture, and SimCord then keeps that position as if chosen.
{
  const channel = document.querySelector("#channel-timeline");
  const end = () => channel.scrollHeight - channel.clientHeight;
  const atEnd = () => channel.scrollTop >= end() - 1;
  const listen = (target, type, listener) =>
    target.addEventListener(type, listener, { capture: true, passive: false });
  let following = true;
  const keepUp = () => { if (following && !atEnd()) channel.scrollTop = end(); };
  const resized = new ResizeObserver(keepUp);
  resized.observe(channel);
  resized.observe(document.querySelector("#channel-message-list"));

  // The ways to scroll up. No listener is passive, so each runs before the view has moved.
  const stopFollowing = () => { if (channel.scrollTop > 0) following = false; };
  listen(channel, "wheel", ({ deltaX, deltaY, ctrlKey }) => {
    if (-deltaY > Math.abs(deltaX) && !ctrlKey) stopFollowing();
  });
  listen(document, "keydown", ({ key, shiftKey, target }) => {
    const up = ["ArrowUp", "PageUp", "Home"].includes(key) || (key === " " && shiftKey);
    if (key === "Tab" || (up && !target.closest("input, textarea, select"))) stopFollowing();
  });
  let touchedAt = 0;
  listen(channel, "touchstart", ({ touches }) => { touchedAt = touches[0].clientY; });
  listen(channel, "touchmove", ({ touches }) => {
    if (touches[0].clientY > touchedAt) stopFollowing();
  });
  // A press on the channel itself is on its scroll bar, and the middle button scrolls anywhere.
  listen(channel, "mousedown", ({ target, button }) => {
    if (target === channel || button === 1) stopFollowing();
  });

  // The view follows again when the reader scrolls down to the end, never left it, or acts.
  const follow = () => { following = true; keepUp(); };
  let lastTop = 0;
  listen(channel, "scroll", () => {
    if (channel.scrollTop > lastTop && atEnd()) following = true;
    keepUp();
    lastTop = channel.scrollTop;
  });
  listen(document, "keyup", ({ key }) => key === "Tab" && atEnd() && follow());
  for (const type of ["mouseup", "touchend"]) listen(channel, type, () => atEnd() && follow());
  listen(document, "submit", follow);
  for (const picker of ["#viewer-picker", ".channel-header"]) {
    listen(document.querySelector(picker), "change", follow);
  }
  listen(document.querySelector("#new-messages"), "click", follow);
  listen(channel, "click", ({ target }) => target.closest(".component-button") && follow());

  // A link leads to a channel's end, or to an earlier message, where the view should stay.
  listen(channel, "demo-link", ({ detail }) => { following = !detail.earlier; keepUp(); });
}
