import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, WindowPush } from '../../core/api/bridge';
import { CALL_CHANNEL, PUSH_CHANNEL } from './channels';

const listeners = new Set<(push: WindowPush) => void>();
ipcRenderer.on(PUSH_CHANNEL, (_event, push: WindowPush) => {
  for (const listener of listeners) listener(push);
});

const bridge: Bridge = {
  invoke: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
};

contextBridge.exposeInMainWorld('hooktray', bridge);
