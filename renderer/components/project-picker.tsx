import { FolderPlus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { useText } from '../shell/appearance';
import { Button, IconButton } from './button';
import { Dialog } from './dialog';
import { type Option, Select } from './fields';
import { useShortPath } from './path';
import { PathInput } from './path-input';
import { commonText } from './texts';
import { attempt } from './toast';

interface ProjectPickerProps {
  /** A project's root, or '' for none. */
  value: string;
  onChange(root: string): void;
  /** What '' is called. "All projects" unless given. */
  noneLabel?: string;
}

/** Projects by their names, or by their folders where two share a name. */
export function useProjectOptions(): Option<string>[] {
  const shortPath = useShortPath();
  const projects = useQuery('app.projects').data ?? [];
  return projects.map(({ root, name }) => ({
    value: root,
    label: projects.some((other) => other.name === name && other.root !== root) ? shortPath(root) : name,
  }));
}

export function ProjectPicker({ value, onChange, noneLabel }: ProjectPickerProps): ReactElement {
  const text = useText(commonText);
  const options = useProjectOptions();
  return (
    <Select
      aria-label={text.project}
      className="max-w-48"
      value={value}
      onChange={onChange}
      options={[{ value: '', label: noneLabel ?? text.allProjects }, ...options]}
    />
  );
}

export function AddProjectButton({ onAdded }: { onAdded(root: string): void }): ReactElement {
  const text = useText(commonText);
  const [folder, setFolder] = useState<string | null>(null);
  const add = async (): Promise<void> => {
    const project = await attempt(call('app.addProject', { folder: folder ?? '' }));
    if (!project) return;
    setFolder(null);
    onAdded(project.root);
  };
  return (
    <>
      <IconButton icon={FolderPlus} label={text.addProject} onClick={() => setFolder('')} />
      {folder !== null && (
        <Dialog
          title={text.addProject}
          onClose={() => setFolder(null)}
          onSubmit={add}
          actions={
            <Button type="submit" variant="primary" disabled={folder === ''}>
              {text.add}
            </Button>
          }
        >
          <PathInput label={text.folder} kind="folder" placeholder="~/code/app" value={folder} onChange={setFolder} />
        </Dialog>
      )}
    </>
  );
}
