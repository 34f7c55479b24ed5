import { createRoot } from 'react-dom/client';
import { App } from './app';
import { keepFocus } from './focus-keeper';
import { listenForKeys } from './keys';

keepFocus();
listenForKeys();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
