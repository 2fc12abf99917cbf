
// SimCord's page has no events, so two of its functions are wrapped to tell the other scripts.
const onSnapshot = [];
const onReceipt = [];
{
  const install = installSnapshot;
  installSnapshot = async (snapshot, force) => {
    const installed = await install(snapshot, force);
    if (installed) for (const listener of onSnapshot) listener(snapshot);
    return installed;
  };
  const remember = rememberReceipt;
  rememberReceipt = (receipt) => {
    remember(receipt);
    for (const listener of onReceipt) listener(receipt);
  };
}
