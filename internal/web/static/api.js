// The server's API. `slipway ui` sends a token in the address's fragment, which is kept for this origin, port included. The shared dashboard uses a cookie.

export function takeToken() {
  const token = location.hash.match(/^#token=(\w+)$/)?.[1];
  if (!token) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", "#/");
}

export class Refusal extends Error {
  constructor({ error, signIn }, status) {
    super(error);
    Object.assign(this, { status, signIn });
  }
}

async function ask(path, options = {}) {
  const token = localStorage.getItem("token");
  const response = await fetch(path, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (!response.ok) throw new Refusal(await response.json().catch(() => ({ error: `The server answered with status ${response.status}` })), response.status);
  return response;
}

export const placementPath = (tenant, name) => `tenants/${tenant}/placements/${name}`;

export const compare = async (tenant, name, query) => (await ask(`api/${placementPath(tenant, name)}/diff?${new URLSearchParams(query)}`)).json();

export const post = (path, body) => ask(`api/${path}`, { method: "POST", body: JSON.stringify(body) });

export const signOut = () => ask("auth/logout", { method: "POST" });

export const signInAddress = () => `auth/login?${new URLSearchParams({ return: /^#\/[-\w./?=&]*$/.test(location.hash) ? location.hash : "" })}`;

// follow calls show with each version of a page, and fail while it cannot get one, until the signal.
export async function follow(path, query, signal, show, fail) {
  let after = "";
  while (!signal.aborted) {
    let pause = 0;
    try {
      const response = await ask(`api/${path}?${new URLSearchParams({ ...query, after })}`, { signal });
      if (response.status === 200) {
        const frame = await response.json();
        [after, pause] = [response.headers.get("Slipway-Version"), Number(response.headers.get("Slipway-Pause"))];
        if (!signal.aborted) show(frame);
      }
    } catch (error) {
      if (!signal.aborted) fail(error);
      [after, pause] = ["", error.status < 500 ? 10000 : 2000];
    }
    await new Promise((resume) => setTimeout(resume, pause));
  }
}
