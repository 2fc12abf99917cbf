
// Added to SimCord's own script.
{
  // The arrow would post "/help" as chat unless the command had been picked from the list first.
  const pickCommand = () => document.querySelector(".command-entry.is-active")?.click();
  document.addEventListener("submit", pickCommand, { capture: true });

  // The view stays at the end of the channel, unless its reader has scrolled up and only reads.
  const channel = document.querySelector("#channel-timeline");
  const room = () => channel.scrollHeight - channel.clientHeight;
  let following = true;
  let last = { top: 0, room: 0 };
  channel.addEventListener("scroll", () => {
    const now = { top: channel.scrollTop, room: room() };
    if (now.top >= now.room - 1) following = true;
    else if (now.top < last.top && now.room === last.room) following = false;
    last = now;
  });
  // Once a picture has loaded, SimCord goes back to where it was, which would pass for the reader.
  const { get, set } = Object.getOwnPropertyDescriptor(Element.prototype, "scrollTop");
  Object.defineProperty(channel, "scrollTop", {
    get,
    set: (top) => set.call(channel, following ? room() : top),
  });
  const follow = () => { following = true; };
  document.addEventListener("submit", follow, { capture: true });
  document.querySelector("#viewer-picker").addEventListener("change", follow);
  channel.addEventListener("click", ({ target }) => target.closest(".component-button") && follow());
  const resized = new ResizeObserver(() => { if (following) channel.scrollTop = room(); });
  resized.observe(channel);
  resized.observe(document.querySelector("#channel-message-list"));

  // SimCord words "in 60 seconds" once, where Discord counts down.
  const words = new Intl.RelativeTimeFormat("en-US");
  const units = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
  const relative = /^(in |now|yesterday|tomorrow|last |next )| ago$/;
  setInterval(() => {
    for (const time of document.querySelectorAll("time.discord-timestamp")) {
      if (!relative.test(time.textContent)) continue;
      const seconds = (Date.parse(time.dateTime) - Date.now()) / 1000;
      const [unit, length] = units.find(([, length]) => Math.abs(seconds) >= length) ?? units.at(-1);
      const text = words.format(Math.round(seconds / length), unit);
      // The channel is a live region, and a screen reader should not read out every second.
      time.ariaLive = "off";
      if (text !== time.textContent) time.textContent = text;
    }
  }, 250);
}
