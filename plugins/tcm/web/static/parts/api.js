// Calls of the REST API, with the login cookie. A refusal is thrown, with its status.

async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server cannot be reached. Check that Airflow is running.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  const message =
    response.status === 401
      ? "Your login has expired. Reload the page to log in again."
      : (body?.detail ?? `The server answered ${response.status}. Its log has the cause.`);
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`);

export const post = (path, body) =>
  call(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Requested-With": "tcm" },
    body: JSON.stringify(body),
  });
