// SimCord leaves the page blank when it cannot show the demo. This says what to do.
{
  const notice = Object.assign(document.createElement("p"), { id: "notice", role: "alert" });
  document.body.append(notice);
  const address = "Open the whole address that the demo printed in its terminal, with the # and " +
    "all that follows it.";
  const trouble = () => {
    if (!state.capability) return `This address lacks its key. ${address}`;
    if (state.diagnostics.some(({ code }) => code === "bootstrap-failed")) {
      return `The key in this address is incomplete, or from an earlier run. ${address}`;
    }
    if (state.closed || ["error", "uncertain"].includes(state.transport.state)) {
      return "This page has lost the demo. Reload it, or if the demo has stopped, run " +
        "“snakes demo” and open the new address.";
    }
    return "";
  };
  setInterval(() => { if (notice.textContent !== trouble()) notice.textContent = trouble(); }, 250);
}
