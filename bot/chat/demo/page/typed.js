// A command typed in one line. The server reads it (typed.py), and this keeps the line at hand.
{
  const { composer: input, composerForm: form } = ui;
  const write = (text) => {
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.focus();
  };

  // A whole name is sent at once, by Enter or the arrow. Part of a name is only completed.
  const suggested = () => document.querySelector(".command-entry.is-active");
  const isWhole = () =>
    suggested()?.querySelector("strong").textContent === input.value.trim().toLowerCase();
  document.addEventListener("submit", (event) => {
    if (event.target !== form || !suggested()) return;
    if (!isWhole()) { event.preventDefault(); event.stopPropagation(); }
    suggested().click();
  }, true);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target === input && isWhole()) {
      event.preventDefault();
      event.stopPropagation();
      form.requestSubmit();
    }
    // After a name is completed the focus is on a button, which would swallow the options.
    const typing = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
    if (typing && event.target.matches(".command-chip") && !form.querySelector(".command-pill")) {
      commandPicker.exit();
      write(`${input.value} `);
    }
  }, true);

  const mistake = Object.assign(document.createElement("p"), { id: "mistake", role: "alert" });
  const again = Object.assign(document.createElement("button"), { id: "again", type: "button" });
  again.hidden = true;
  form.prepend(mistake, again);
  input.addEventListener("input", () => { if (!input.value) mistake.textContent = ""; });

  let line = "";
  let answerId = null;
  form.addEventListener("submit", () => { line = input.value.trim(); });
  again.addEventListener("click", () => { answerId = null; again.hidden = true; write(line); });
  onReceipt.push((receipt) => {
    if (!["send_message", "run_command"].includes(state.pendingAction?.kind)) return;
    const typed = state.pendingAction.kind === "send_message" && line.startsWith("/");
    const option = receipt.diagnostics.find(({ subject }) => subject?.commandOption)?.subject;
    mistake.textContent = receipt.mistake
      ?? (typed && option ? `“${option.commandOption}” cannot take that value.` : "");
    answerId = typed ? receipt.outcomes[0]?.messageId : null;
    again.textContent = `Edit ${line}`;
  });

  // The advice may be to change viewer, for which SimCord empties the box.
  let carried = "";
  ui.viewer.addEventListener("input", () => { if (mistake.textContent) carried = input.value; });

  onSnapshot.push(({ messages, timeline }) => {
    // The bot refuses some values itself, and in plain words that only their reader sees.
    const answer = answerId === timeline.at(-1) && messages[answerId];
    again.hidden = !answer?.ephemeral || answer.embeds.length > 0;
    if (input.value) return;
    mistake.textContent = "";
    if (carried) write(carried);
    carried = "";
  });
}
