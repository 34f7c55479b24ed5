import { create } from 'zustand';
import { VIEWS, type View, type ViewLink } from '../../src/core/views';
import { addressParameters, setAddressParameters } from '../bridge/address';
import { onPush } from '../bridge/call';

interface Place {
  view: View;
  params: Record<string, string | undefined>;
}

function placeInAddress(): Place {
  const { view, ...params } = Object.fromEntries(addressParameters());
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

export function navigate({ view, params = {} }: ViewLink): void {
  usePlace.setState({ view, params });
  setAddressParameters(new URLSearchParams({ view, ...params }));
}

/** Opens a view at its start, on the project that it showed last. */
export function openView(view: View): void {
  const project = lastProjects.get(view);
  navigate({ view, params: project ? { project } : {} });
}

/** Changes some parameters of the open view. `undefined` removes one. */
export function setParams(changes: Place['params']): void {
  const { view, params } = usePlace.getState();
  const entries = Object.entries({ ...params, ...changes }).filter(([, value]) => value !== undefined);
  navigate({ view, params: Object.fromEntries(entries) as Record<string, string> });
}

onPush((push) => push.type === 'navigate' && navigate(push.link));
