// What a page shows is in its address, so that it can be reloaded and shared.

export const parameter = (name) => new URLSearchParams(location.search).get(name);

export const address = (page, query) => `${page}?${new URLSearchParams(query)}`;

export function remember(query) {
  history.replaceState(null, "", address("", query));
  // Airflow copies its frame's address to its own on this event.
  window.frameElement?.dispatchEvent(new Event("load"));
}
