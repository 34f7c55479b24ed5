import { type ReactElement, useState } from 'react';
import type { FileReview } from '../../src/features/backups/review/types';
import type { Side } from '../../src/features/backups/types';
import { formatBytes } from '../../src/lib/text/bytes';
import { useSideName } from '../backups/comparison-view';
import { classes } from '../components/classes';
import { useText } from '../shell/appearance';
import { reviewText } from './texts';

/** Shows where a picture is transparent. */
const CHEQUERED = { background: 'repeating-conic-gradient(var(--hover) 0 25%, var(--surface) 0 50%) 0 0 / 16px 16px' };

function Picture({ which, url, side }: { which: 'before' | 'after'; url?: string; side: Side }): ReactElement {
  const name = useText(reviewText)[which];
  const nameOf = useSideName();
  const [size, setSize] = useState('');
  const facts = url ? [size, 'size' in side && formatBytes(side.size)].filter(Boolean).join(' · ') : nameOf(side);
  return (
    <figure className="flex min-w-0 flex-1 flex-col items-center gap-2">
      <figcaption className="text-center">
        <span className={classes('font-medium', which === 'before' ? 'text-danger' : 'text-success')}>{name}</span>
        <div className="text-muted text-xs">{facts}</div>
      </figcaption>
      {url && (
        <img
          src={url}
          alt={name}
          style={CHEQUERED}
          className="max-h-[50vh] max-w-full border object-contain"
          onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
        />
      )}
    </figure>
  );
}

export function ImageDiff({ file: { images, before, after } }: { file: FileReview }): ReactElement {
  return (
    <div className="flex shrink-0 gap-4 p-4">
      {before.kind !== 'absent' && (
        <Picture key={`before ${images.before}`} which="before" url={images.before} side={before} />
      )}
      {after.kind !== 'absent' && (
        <Picture key={`after ${images.after}`} which="after" url={images.after} side={after} />
      )}
    </div>
  );
}
