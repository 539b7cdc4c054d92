// The service worker, which keeps one release. `finish.ts` defines RELEASE above this, with the files
// to keep at once (FIRST) and those to keep when they are used (LATER).
// A new one takes over only once every tab of the old has closed, so no tab loses its files.
/* global RELEASE, FIRST, LATER, caches, fetch, Request, setTimeout */
const { scope } = self.registration;
const cacheName = `${scope} ${RELEASE}`;
const inScope = (file) => scope + file;
const kept = new Set([...FIRST, ...LATER].map(inScope));

// In milliseconds: how long the server has to send the page, before the copy is used.
const PATIENCE = 3000;

/** The server's page if that comes whole and in time, and else the copy if there is one. */
async function pageOrCopy(request, copy) {
  const answer = fetch(request);
  const whole = answer.then(async (response) => {
    await response.clone().arrayBuffer();
    return response.status < 500 ? response : undefined;
  });
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  return (await Promise.race([whole.catch(() => undefined), late])) ?? (await copy()) ?? answer;
}

self.oninstall = (event) => {
  // The page's name has no hash, so the browser may hold an older one.
  const requests = [new Request(scope, { cache: "reload" }), ...FIRST.map(inScope)];
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
};

self.onactivate = (event) => {
  const isOld = (name) => name.startsWith(`${scope} `) && name !== cacheName;
  const forget = (names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(forget));
};

self.onfetch = (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  const fromCache = (address) => caches.match(address, { cacheName, ignoreVary: true });
  if (address === scope || address === `${scope}index.html`) {
    event.respondWith(pageOrCopy(request, () => fromCache(scope)));
  } else if (kept.has(address)) {
    const fetchAndKeep = async () => {
      const response = await fetch(request);
      const copy = response.clone();
      if (copy.ok)
        event.waitUntil(caches.open(cacheName).then((cache) => cache.put(address, copy)));
      return response;
    };
    event.respondWith(fromCache(address).then((found) => found ?? fetchAndKeep()));
  }
};
