import { dirname, extname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { foldersUp } from '../../lib/system/folders';
import type { Variables } from '../../lib/system/variables';
import { type Listing, namesIn } from '../../store/project-files';
import { MARKERS, type Marker, markerFileOf } from './markers';
import { LINTERS, type ToolId } from './settings';
import { locateTool, TOOLS } from './tools';
import type { DetectedTool } from './types';

export interface Choice {
  id: ToolId;
  /** The folder that has the marker. */
  folder: string;
}

export type Stage = 'format' | 'lint';

const SHELL_SHEBANG = /^#!.*[/ ](sh|bash|dash|mksh|bats)\b/;
const OBJECTIVE_C = /^[ \t]*(#[ \t]*(import|include)[ \t]*[<"]|@(import|interface|implementation)\b)/m;
const TOOL_IDS = Object.keys(TOOLS) as ToolId[];

export function kindOf(file: string, source: string): string {
  const extension = extname(file).slice(1).toLowerCase();
  // MATLAB, Mathematica and mind maps use .m and .mm too, and clang-format would ruin them.
  if (/^mm?$/.test(extension) && source !== '' && !OBJECTIVE_C.test(source)) return 'other';
  return extension || (SHELL_SHEBANG.test(source.slice(0, 100)) ? 'sh' : '');
}

function evidenceOf(
  marker: Marker,
  { folder, names }: Listing,
  env: () => Variables,
  kind?: string,
): string | undefined {
  const markerFile = markerFileOf(marker, folder, names, kind);
  return markerFile && (!marker.ifInstalled || locateTool(marker.tool, folder, env())) ? markerFile : undefined;
}

export interface Question {
  file: string;
  kind: string;
  root: string;
  stage: Stage;
  /** Asked for only when the choice depends on what is installed. */
  env(): Variables;
  off: readonly ToolId[];
}

/**
 * The nearest configuration wins, then the nearest hint, then the language's standard tool, then a tool that also takes
 * this kind of file.
 */
export function chooseTool({ file, kind, root, stage, env, off }: Question): Choice | undefined {
  const ids = TOOL_IDS.filter((id) => LINTERS.includes(id) === (stage === 'lint') && !off.includes(id));
  const listings = foldersUp(dirname(file), root).map((folder) => ({ folder, names: namesIn(folder) }));

  const nearest = (markers: readonly Marker[]): Choice | undefined => {
    for (const { folder, names } of listings) {
      const marker = markers.find((each) => evidenceOf(each, { folder, names }, env, kind));
      if (marker) return { id: marker.tool, folder };
    }
    return undefined;
  };
  const byMarkers = (candidates: readonly ToolId[]): Choice | undefined => {
    const markers = MARKERS.filter(({ tool }) => candidates.includes(tool));
    return nearest(markers.filter(({ isHint }) => !isHint)) ?? nearest(markers.filter(({ isHint }) => isHint));
  };

  const own = ids.filter((id) => TOOLS[id].kinds.includes(kind));
  const standard = own.find((id) => TOOLS[id].isStandard);
  const others = ids.filter((id) => TOOLS[id].alsoKinds === 'any' || TOOLS[id].alsoKinds?.includes(kind));
  return byMarkers(own) ?? (standard ? { id: standard, folder: root } : byMarkers(others));
}

/** Every tool that has a marker in one of the listed folders. */
export async function detectTools(
  listings: readonly Listing[],
  envFor: (folder: string) => Variables,
): Promise<DetectedTool[]> {
  const detected = new Map<ToolId, DetectedTool>();
  for (const { folder, names } of listings) {
    // Reading a large monorepo's manifests in one go would hold up other sessions' hooks.
    await setImmediate();
    for (const id of TOOL_IDS) {
      const known = detected.get(id);
      const markerFile = MARKERS.filter((marker) => marker.tool === id && !(marker.isHint && known))
        .flatMap((marker) => evidenceOf(marker, { folder, names }, () => envFor(folder)) ?? [])
        .at(0);
      if (!markerFile) continue;
      const program = known ? known.program : (locateTool(id, folder, envFor(folder)) ?? null);
      detected.set(id, { id, because: [...(known?.because ?? []), markerFile], program });
    }
  }
  return [...detected.values()];
}
