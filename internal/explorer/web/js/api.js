// Asks the server. A failure is an Error with a message for the user.

export const get = (name, query = {}) => request(`${name}?${new URLSearchParams(query)}`);

export const post = (name, body, signal) => request(name, { method: 'POST', body, signal });

/** Asks about a type, a member or a module. */
export const about = (name, { assembly, token }, more = {}) => get(name, { assembly, token, ...more });

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error('cil explore is no longer running.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Returns a function that starts a job, and gives it a test of whether it is still the newest. */
export function newest() {
  let started = 0;
  return () => {
    const job = ++started;
    return () => job === started;
  };
}
