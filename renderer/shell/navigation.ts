import { create } from 'zustand';
import { VIEWS, type View, type ViewLink } from '../../src/core/views';
import { addressParameters, pushAddressParameters, setAddressParameters } from '../bridge/address';
import { onPush } from '../bridge/call';

interface Place {
  view: View;
  params: Record<string, string | undefined>;
}

function placeInAddress(): Place {
  const { view, token: _, ...params } = Object.fromEntries(addressParameters());
  return { view: VIEWS.find((name) => name === view) ?? 'inbox', params };
}

/** The open view and its parameters, which other views and notices link to. */
export const usePlace = create<Place>(placeInAddress);

/** These views work on one project. In the others a project is a filter, which would hide things if it stayed. */
const VIEWS_OF_A_PROJECT: readonly View[] = ['hooks', 'guard', 'projects'];
const lastProjects = new Map<View, string | undefined>();

function noteProject({ view, params }: Place): void {
  if (VIEWS_OF_A_PROJECT.includes(view)) lastProjects.set(view, params.project);
}
noteProject(usePlace.getState());
usePlace.subscribe(noteProject);

/** The parameters that the last step changed, if it stayed in its view. */
let lastChanged: string | undefined;

function go({ view, params = {} }: ViewLink, replace: boolean): void {
  const address = new URLSearchParams({ view, ...params });
  const isSame = `${address}` === `${addressParameters()}`;
  (replace || isSame ? setAddressParameters : pushAddressParameters)(address);
  usePlace.setState({ view, params });
}

export function navigate(link: ViewLink): void {
  lastChanged = undefined;
  go(link, false);
}

/** Opens a view at its start, on the project that it showed last. */
export function openView(view: View): void {
  const project = lastProjects.get(view);
  navigate({ view, params: project ? { project } : {} });
}

/** Each change of these is a step for Back. */
const PAGE_PARAMS = ['tab', 'section'];

/**
 * Changes some parameters of the open view. `undefined` removes one. Changing the same ones again, as typing a search or
 * moving down a list does, is one step for Back. A change that the person did not ask for must `replace` the step.
 */
export function setParams(changes: Place['params'], { replace = false } = {}): void {
  const { view, params } = usePlace.getState();
  const changed = Object.keys(changes).filter((name) => changes[name] !== params[name]);
  if (changed.length === 0) return;
  const isRepeat = changed.join() === lastChanged && !changed.some((name) => PAGE_PARAMS.includes(name));
  if (!replace) lastChanged = changed.join();
  const entries = Object.entries({ ...params, ...changes }).filter(([, value]) => value !== undefined);
  go({ view, params: Object.fromEntries(entries) as Record<string, string> }, replace || isRepeat);
}

/** Like `useState` for a text, such as a search, that is kept in the address. */
export function useParam(name: string): [value: string, set: (value: string) => void] {
  return [usePlace(({ params }) => params[name] ?? ''), (value) => setParams({ [name]: value || undefined })];
}

addEventListener('popstate', () => {
  lastChanged = undefined;
  usePlace.setState(placeInAddress());
});

onPush((push) => push.type === 'navigate' && navigate(push.link));
