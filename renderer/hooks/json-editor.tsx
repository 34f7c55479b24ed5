import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { EditorState, Transaction } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { type ReactElement, useEffect, useRef } from 'react';
import type { Finding } from '../../src/features/hooks/doctor/finding';
import { indentUnitOf } from '../../src/lib/text/json-edit';
import { useLanguage } from '../shell/appearance';

const LOOK = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '12px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'inherit', lineHeight: '18px' },
    '.cm-content': { caretColor: 'var(--ink)' },
    '.cm-gutters': { background: 'var(--panel)', color: 'var(--muted)', borderColor: 'var(--line)' },
    '.cm-tooltip, .cm-panels': { background: 'var(--raised)', color: 'var(--ink)', borderColor: 'var(--edge)' },
    '.cm-tooltip': { maxWidth: '32rem' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, class: 'hljs-attr' },
      { tag: tags.string, class: 'hljs-string' },
      { tag: [tags.number, tags.bool, tags.null], class: 'hljs-number' },
    ]),
  ),
];

interface JsonEditorProps {
  label: string;
  text: string;
  /** Undefined while they are out of date: the old marks then move with the text. */
  findings?: Finding[];
  /** A line to go to. */
  line?: number;
  /** Absent for a read-only file. */
  onChange?(text: string): void;
}

/** A byte order mark and the line endings come out as they went in. */
export function JsonEditor(props: JsonEditorProps): ReactElement {
  const { label, text, findings, line } = props;
  const language = useLanguage();
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const body = text.slice(mark.length);
  const latest = useRef({ ...props, mark, body });
  const held = useRef(body);
  latest.current = { ...props, mark, body };
  // Mixed endings are split at the line feed, which leaves each carriage return where it is.
  const separator = text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? '\r\n' : '\n';

  useEffect(() => {
    held.current = latest.current.body;
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: held.current,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        json(),
        bracketMatching(),
        indentOnInput(),
        highlightSpecialChars(),
        LOOK,
        EditorView.lineWrapping,
        EditorState.lineSeparator.of(separator),
        EditorState.readOnly.of(!latest.current.onChange),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, separator)),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        indentUnit.of(
          indentUnitOf(held.current).startsWith('\t') ? '\t' : indentUnitOf(held.current).replaceAll('\t', ' '),
        ),
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (!docChanged || transactions.some((change) => change.annotation(Transaction.remote))) return;
          held.current = state.sliceDoc();
          latest.current.onChange?.(latest.current.mark + held.current);
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, separator]);

  // Only the stretch that differs is replaced, so that the cursor and the scroll position stay.
  useEffect(() => {
    const editor = view.current;
    if (!editor || held.current === body) return;
    held.current = body;
    const [old, next] = [editor.state.doc.toString(), editor.state.toText(body)];
    const flat = next.toString();
    let [from, tail] = [0, 0];
    const shorter = Math.min(old.length, flat.length);
    while (from < shorter && old[from] === flat[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === flat.at(-1 - tail)) tail++;
    editor.dispatch({
      changes: { from, to: old.length - tail, insert: next.slice(from, flat.length - tail) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [body]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !findings) return;
    const { doc } = editor.state;
    const marks = findings.map(({ line: number, column, length, severity, message }): Diagnostic => {
      const from = Math.min(doc.length, doc.line(Math.min(number, doc.lines)).from + column - 1);
      return {
        from,
        to: Math.min(doc.length, from + length),
        severity: severity === 'fatal' ? 'error' : severity,
        message: message[language],
      };
    });
    editor.dispatch(setDiagnostics(editor.state, marks));
  }, [findings, language]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !line) return;
    const { from } = editor.state.doc.line(Math.max(1, Math.min(line, editor.state.doc.lines)));
    editor.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    editor.focus();
  }, [line]);

  return <div ref={parent} className="min-h-0 flex-1 font-mono" />;
}
