import { Archive, Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { SearchInput } from '../components/fields';
import { EmptyState, ErrorNote } from '../components/status';
import { useText } from '../shell/appearance';
import { useParam } from '../shell/navigation';
import { boardText } from './board-texts';
import { SessionRow } from './session-row';
import { useChanges } from './use-board';

const PAGE_SIZE = 30;

export function EndedSessions(): ReactElement {
  const text = useText(boardText);
  const [query, setQuery] = useParam('q');
  const [limit, setLimit] = useState(PAGE_SIZE);
  const { data: rows, error } = useQuery('board.ended', { query, limit });
  const changesOf = useChanges(rows?.map(({ id }) => id) ?? []);
  return (
    <>
      <div className="border-b px-4 py-2">
        <SearchInput
          label={text.searchEnded}
          className="max-w-96"
          maxLength={1_000}
          value={query}
          onChange={setQuery}
        />
      </div>
      <ErrorNote error={error} className="m-4" />
      {rows?.length === 0 ? (
        <EmptyState icon={query ? Search : Archive} title={query ? text.noMatch : text.noEnded}>
          {!query && text.noEndedDetail}
        </EmptyState>
      ) : (
        <div className="min-h-0 flex-1 overflow-y-auto">
          <ul aria-label={text.ended}>
            {rows?.map((row) => (
              <SessionRow key={row.id} row={row} changes={changesOf(row.id)} />
            ))}
          </ul>
          {rows?.length === limit && (
            <Button variant="ghost" className="m-2" onClick={() => setLimit(limit + PAGE_SIZE)}>
              {text.showMore}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
