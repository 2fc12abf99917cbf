// A window moves between channels by a picker or a link. Its address holds the viewer and the
// channel, so that a reload keeps them.
{
  const picker = Object.assign(document.createElement("select"), { id: "channel-picker" });
  picker.ariaLabel = "Channel or thread";
  ui.channelName.after(picker);
  ui.channelName.classList.add("visually-hidden");

  const go = (channel, viewer = state.viewerId) =>
    dispatch("viewer", { viewer_id: viewer, channel_id: channel });
  picker.addEventListener("change", () => go(picker.value));

  let link = null;
  const arrive = ({ channelId, timeline }) => {
    if (link?.get("channel") !== channelId) return;
    const message = link.get("message");
    const earlier = Boolean(message) && message !== timeline.at(-1);
    link = null;
    ui.timeline.dispatchEvent(new CustomEvent("demo-link", { detail: { earlier } }));
    if (earlier) dispatch("focus", { target_id: message });
  };
  ui.timeline.addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href]");
    if (anchor?.origin !== location.origin || !anchor.search.startsWith("?channel=")) return;
    event.preventDefault();
    link = new URLSearchParams(anchor.search);
    go(link.get("channel"));
  });

  // SimCord opens every window as the first viewer, in whichever channel was last used.
  let opening = new URLSearchParams(location.search);
  const reopen = ({ places, viewers, channelId, viewerId }) => {
    const [channel] = places.find(([id]) => id === opening.get("channel")) ?? places[0];
    const viewer = viewers.find(({ id }) => id === opening.get("viewer"))?.id ?? viewerId;
    opening = null;
    if (channel !== channelId || viewer !== viewerId) go(channel, viewer);
  };

  onSnapshot.push((snapshot) => {
    const { places, channelId, viewerId } = snapshot;
    if (picker.length !== places.length) {
      picker.replaceChildren(...places.map(([id, name]) => new Option(name, id)));
    }
    if (picker.value !== channelId) picker.value = channelId;
    if (opening) reopen(snapshot);
    else if (!picker.value) go(places[0][0]);  // The thread has been deleted.
    if (!state.snapshot) return;  // The window is on its way elsewhere.
    const search = `?viewer=${viewerId}&channel=${channelId}`;
    if (search !== location.search) history.replaceState(null, "", search + location.hash);
    arrive(snapshot);
  });
}
