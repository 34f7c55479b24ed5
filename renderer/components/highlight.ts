import type { RootContent } from 'hast';
import bash from 'highlight.js/lib/languages/bash';
import cpp from 'highlight.js/lib/languages/cpp';
import css from 'highlight.js/lib/languages/css';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import json from 'highlight.js/lib/languages/json';
import powershell from 'highlight.js/lib/languages/powershell';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';

/** Longer text is shown plain: colouring it would hold up the window. */
const MAX_HIGHLIGHTED_LENGTH = 20_000;

const lowlight = createLowlight({
  bash,
  cpp,
  css,
  go,
  ini,
  java,
  json,
  powershell,
  python,
  ruby,
  rust,
  sql,
  typescript,
  xml,
  yaml,
});
lowlight.registerAlias({ typescript: ['js', 'jsx', 'mjs', 'cjs'], cpp: ['c'], ini: ['env'], json: ['ipynb'] });

export interface Token {
  text: string;
  className?: string;
}

function tokensOf(node: RootContent, className?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, className }];
  if (node.type !== 'element') return [];
  return node.children.flatMap((child) => tokensOf(child, (node.properties.className as string[]).join(' ')));
}

/** `language` is a language's name, or a file name whose ending tells it. */
export function highlight(text: string, language = ''): Token[] {
  const name = language.slice(language.lastIndexOf('.') + 1);
  if (text.length > MAX_HIGHLIGHTED_LENGTH || !lowlight.registered(name)) return [{ text }];
  return lowlight.highlight(name, text).children.flatMap((node) => tokensOf(node));
}
