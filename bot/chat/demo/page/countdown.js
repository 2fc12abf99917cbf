// SimCord words "in 60 seconds" once, where Discord counts down.
{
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
