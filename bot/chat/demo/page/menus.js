// SimCord keeps each menu at the value it last had in this window, and ignores a pick of that
// value. Here a menu shows what its message says, so it follows an edit and undoes a refused pick.
{
  const menusIn = ({ components = [] }) =>
    components.flatMap((part) => ("max_values" in part ? [part] : menusIn(part)));
  const chosen = ({ options = [] }) =>
    options.filter((option) => option.default).map(({ value }) => value);
  const isStale = (menu) => String(selections.values(menu.control_key)) !== String(chosen(menu));

  onSnapshot.push(({ messages }) => {
    const stale = Object.values(messages).flatMap(menusIn).filter(isStale);
    for (const menu of stale) {
      // An open list would still take the old value for the current one.
      cancelDropdown(menu.control_key);
      selections.renderOptions().onReconcileDraft(menu.control_key, chosen(menu));
    }
    if (stale.length) localRender();
  });
}
