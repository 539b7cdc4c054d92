// The service worker, which keeps one release whole. `finish.ts` defines RELEASE and FILES above this.
// A new one takes over only once every tab of the old has closed, so no tab loses its files.
/* global RELEASE, FILES, caches, fetch, Request */
const { scope } = self.registration;
const cacheName = `${scope} ${RELEASE}`;
const kept = new Set(FILES.map((file) => scope + file));

self.oninstall = (event) => {
  // The page's name has no hash, so the browser may hold an older one.
  const requests = [new Request(scope, { cache: "reload" }), ...kept];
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
    event.respondWith(fetch(request).catch(() => fromCache(scope)));
  } else if (kept.has(address)) {
    event.respondWith(fromCache(address).then((found) => found ?? fetch(request)));
  }
};
