import type { Speaker } from './speaker';

export async function systemSpeaker(platform: NodeJS.Platform = process.platform): Promise<Speaker> {
  if (platform === 'darwin' || platform === 'win32') return (await import('./say-speaker')).saySpeaker(platform);
  return (await import('./linux-speaker')).linuxSpeaker;
}
