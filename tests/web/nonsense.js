// Runs before the page in all its tests. It replaces what the server says about itself with
// nonsense, and fails the test if the page shows any of that.

(() => {
  const NONSENSE = "Frumious bandersnatch";
  // All the text in these is the server's, whether or not they have a code.
  const OWN_EVENTS = "notice goodbye search_ended roster start result matched chat_hearers";
  // An author's own page may show whatever it likes.
  const isOurPage = () => Boolean(document.getElementById("notices"));

  function garble(said) {
    for (const key of ["text", "message", "hint"]) {
      if (said[key]) said[key] = NONSENSE;
    }
  }

  function isServers(message) {
    if (message.event) return message.code || OWN_EVENTS.split(" ").includes(message.event);
    return Boolean(message.error);
  }

  function garbled(message) {
    if (!isOurPage() || !isServers(message)) return message;
    garble(message);
    message.lines?.forEach(garble);
    message.sanctions?.forEach(garble);
    return message;
  }

  const { get: dataOf } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data");
  Object.defineProperty(MessageEvent.prototype, "data", {
    get() {
      const data = dataOf.call(this);
      const isJson =
        this.target instanceof WebSocket && typeof data === "string" && data[0] === "{";
      return isJson ? JSON.stringify(garbled(JSON.parse(data))) : data;
    },
  });

  const { json } = Response.prototype;
  Response.prototype.json = async function () {
    const body = await json.call(this);
    return this.ok ? body : garbled(body);
  };

  new MutationObserver((changes) => {
    const nodes = changes.flatMap(({ addedNodes }) => [...addedNodes]);
    const shown = nodes.find((node) => node.textContent?.includes(NONSENSE));
    if (shown) throw new Error(`The page shows the server's own sentence: ${shown.textContent}`);
  }).observe(document, { childList: true, subtree: true });
})();
