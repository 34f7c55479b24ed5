export const addressParameters = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export function setAddressParameters(parameters: URLSearchParams): void {
  history.replaceState(null, '', `#${parameters}`);
}

/** The same as a new entry of the history, which Back leaves again. */
export function pushAddressParameters(parameters: URLSearchParams): void {
  history.pushState(null, '', `#${parameters}`);
}

export function takeAddressParameter(name: string): string | null {
  const parameters = addressParameters();
  const value = parameters.get(name);
  parameters.delete(name);
  if (value !== null) setAddressParameters(parameters);
  return value;
}
