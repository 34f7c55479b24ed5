import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadCompiled } from '../../../core/compiled-code';
import { findLocations, prepareDataFolder } from '../../../store/locations';
import type * as Doctor from './doctor';

/** Runs the doctor from its one-file bundle, with the code that V8 compiled for it before. */
export async function compiledDoctor(file: string | undefined, options: Doctor.DoctorOptions): Promise<void> {
  const { data } = findLocations();
  // Outside a packaged app's archive, whose files have no lasting stamp to key the saved code by.
  const bundle = join(__dirname, '..', 'doctor', 'doctor.cjs');
  const { exports, learn } = loadCompiled<typeof Doctor>(bundle, join(data, 'doctor.cache'));
  await exports.doctor(file, options);
  try {
    if (!existsSync(data)) prepareDataFolder(data);
    // A run without a command hook has not compiled the shell parser, so it is not the last to be learnt from.
    learn(exports.hasReadCommands() ? 'commands' : 'bare');
  } catch {
    // A home folder that cannot be written costs only speed.
  }
}
