export const addressParameters = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export function setAddressParameters(parameters: URLSearchParams): void {
  history.replaceState(null, '', `#${parameters}`);
}

export function takeAddressParameter(name: string): string | null {
  const parameters = addressParameters();
  const value = parameters.get(name);
  parameters.delete(name);
  if (value !== null) setAddressParameters(parameters);
  return value;
}
